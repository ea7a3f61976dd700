"""Encoding, counting, the tests of independence and the `Tester`."""
