"""The mathematics, which knows nothing of games."""
