"""Views of a solution, of an LP and of diagnostics. They return text and print nothing."""
