"""Tests for rows that are not independent cases: groups, and censored times."""
