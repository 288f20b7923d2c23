"""A game with people at it: in the terminal, in the browser, or on paper."""
