"""Trust, cross-validation and comparisons."""
