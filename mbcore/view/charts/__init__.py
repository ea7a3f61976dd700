"""Charts of results and comparisons."""
