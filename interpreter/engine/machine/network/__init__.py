"""The learned bot inside the machine: what it sees and remembers, its neural network, and its search."""
