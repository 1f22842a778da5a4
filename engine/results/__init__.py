"""How students did. It needs only a cohort and its rules, and knows nothing of MDDS."""
