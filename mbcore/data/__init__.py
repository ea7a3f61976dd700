"""The `Dataset`, and what is known about its rows and columns."""
