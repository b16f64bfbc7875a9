"""The values of the language, and what its operators and functions mean for one value at a time."""
