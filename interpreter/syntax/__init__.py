"""Bytes to lines to a tree; sheets and deck lists; the formatter."""
