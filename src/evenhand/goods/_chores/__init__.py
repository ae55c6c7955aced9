"""Chores and shifts: things that somebody has to do, and nobody wants."""
