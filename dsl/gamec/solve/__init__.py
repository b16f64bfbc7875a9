"""Explored game to answer: choose what to solve, hand it to `gamec_solvers`, and put names to the result."""
