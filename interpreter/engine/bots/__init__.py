"""How each kind of bot picks, inside the machine."""
