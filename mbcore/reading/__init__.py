"""Files and frames into a `Dataset`."""
