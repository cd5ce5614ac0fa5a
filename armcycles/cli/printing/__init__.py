"""The tools' results as text."""
