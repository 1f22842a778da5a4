"""The pages. They only connect widgets to `department`, and to what `presentation` makes."""
