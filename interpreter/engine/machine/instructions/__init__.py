"""The instruction set, and a function for each instruction."""
