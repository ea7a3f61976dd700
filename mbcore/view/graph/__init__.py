"""Graphs: where nodes stand, and how they are drawn."""
