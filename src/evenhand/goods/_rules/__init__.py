"""The rules that choose an allocation."""
