"""Whether an operation's timing depends on its secrets."""
