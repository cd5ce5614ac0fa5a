"""What the commands work out. Each tool returns data and prints nothing."""
