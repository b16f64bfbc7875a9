"""Gambit's .nfg and .efg files.

Reading: a file's records are checked (`table`, `tree`, `recall`) and become a short program over tables (`translate`).
Writing: `write_nfg` and `write_efg` print an explored game.
"""
