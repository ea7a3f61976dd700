"""One file or folder per method, their shared blocks, and the registry."""
