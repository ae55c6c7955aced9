"""The audit of rankings."""
