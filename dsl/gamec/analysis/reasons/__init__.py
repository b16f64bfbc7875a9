"""`why`: what keeps a move from being played."""
