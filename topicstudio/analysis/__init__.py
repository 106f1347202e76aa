"""A `Fit` to the numbers that the window and the reports show."""
