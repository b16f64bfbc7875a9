"""Syntax tree to checked program: names, constants, rules and the implied program. `driver` lists the steps."""
