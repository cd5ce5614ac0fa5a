"""The user's SimpleScalar/ARM."""
