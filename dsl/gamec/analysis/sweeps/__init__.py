"""Solve a game at many values of its parameters. `run.sweep` is the way in."""
