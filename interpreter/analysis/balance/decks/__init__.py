"""Which deck beats which, and the search for a better one."""
