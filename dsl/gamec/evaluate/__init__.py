"""Expressions, evaluated for many states at once."""
