"""Text as gradebooks write it: tidying, the vocabulary, and keeping it from running as a formula."""
