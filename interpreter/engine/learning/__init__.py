"""Trains the learned bot's network on samples. It is compiled apart from the machine, and only for those who train."""
