"""Looks at the whole checked game for rules that would not do what they seem to."""
