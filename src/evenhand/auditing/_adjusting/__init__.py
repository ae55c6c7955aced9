"""Gaps among people who are alike in some controls, by regression on sums."""
