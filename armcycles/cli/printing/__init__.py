"""The tools' results as text and as JSON."""
