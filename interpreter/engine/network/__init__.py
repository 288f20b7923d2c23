"""The learned bot's network: its inputs, its memory and its odds."""
