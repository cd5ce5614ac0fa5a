"""From a target and a core to rows."""
