"""The search for a less discriminatory model that never sees the group when it decides."""
