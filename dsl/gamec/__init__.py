"""A modelling language for games."""
