"""Many games at once: what they show, and what breaks."""
