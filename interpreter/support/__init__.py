"""What knows nothing of games: cache folders, safe writes, text encodings, extras and English."""
