"""Cause, effect or confounded, and what is stable across environments."""
