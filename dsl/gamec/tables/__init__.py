"""Tables of payoffs: inline, from spreadsheets and from arrays."""
