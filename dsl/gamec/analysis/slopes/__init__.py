"""`sensitivity`: how the value moves with each number."""
