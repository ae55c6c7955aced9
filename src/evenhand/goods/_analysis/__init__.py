"""Questions about a problem or an allocation, beyond whether it is fair."""
