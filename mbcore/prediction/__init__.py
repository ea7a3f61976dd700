"""Models, folds and held-out scores."""
