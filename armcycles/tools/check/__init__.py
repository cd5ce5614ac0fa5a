"""The regression gate: baselines, and how a new measurement compares with one."""
