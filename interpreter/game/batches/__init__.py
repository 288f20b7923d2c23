"""Many games at once, played inside the machine."""
