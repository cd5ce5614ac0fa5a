"""Where the cycles go: by function, source line, call path and cause."""
