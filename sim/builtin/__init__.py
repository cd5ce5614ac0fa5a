"""Our own engine, whose source is in sim/src."""
