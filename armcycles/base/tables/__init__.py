"""Tables of figures, and their forms as text."""
