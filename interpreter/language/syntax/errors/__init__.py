"""Explains a line that does not parse. It is imported only when there is one."""
