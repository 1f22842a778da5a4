"""The pages. They only connect widgets to results, figures and sentences made elsewhere."""
