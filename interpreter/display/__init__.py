"""Cards, the table and the story, for any front end."""
