"""Who gets which room, and who pays what part of the rent."""
