"""The strategy of a fixed opponent, however it was given."""
