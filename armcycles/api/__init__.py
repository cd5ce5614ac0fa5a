"""The commands as Python functions that return data frames. Users import them from `armcycles`."""
