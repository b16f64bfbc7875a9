"""Files for other tools, and from them."""
