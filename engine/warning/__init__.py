"""Early warning: predicting from a finished year who will struggle."""
