"""Play a solved game by running its program: many times at once, or once against a person."""
