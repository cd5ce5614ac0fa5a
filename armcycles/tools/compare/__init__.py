"""Which scheme to use, at a security level and on a core."""
