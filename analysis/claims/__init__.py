"""A paper's claims, tables and figures beside ours."""
