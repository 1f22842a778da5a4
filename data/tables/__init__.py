"""Tables that are not gradebooks: any categories, or a file of final results."""
