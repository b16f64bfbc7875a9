"""Checked program to a flat list of instructions, with the variables that are live at each."""
