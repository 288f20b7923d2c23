"""Games that are written down and played again."""
