"""Goods and cash together: estates and rents."""
