"""The speed of the simulators, side by side on the same programs."""
