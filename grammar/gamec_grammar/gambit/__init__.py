"""Gambit's .nfg and .efg files, from text to records. Importing this package imports Lark."""
