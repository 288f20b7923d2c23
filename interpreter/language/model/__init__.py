"""The typed model that the checker makes and the compiler reads."""
