"""Assigning places from ranked choices."""
