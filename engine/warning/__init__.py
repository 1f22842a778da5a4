"""Early warning: foretelling from a finished year who will struggle."""
