"""Turns rows into tables, figures, verdicts on a paper's claims, and a report."""
