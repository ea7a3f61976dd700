"""A seeded random visitor. `python -m tests.browser.walker --help` tells how to take long walks."""
