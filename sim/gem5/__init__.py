"""The user's gem5."""
