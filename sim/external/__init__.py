"""What the adapters of the user's own simulators share."""
