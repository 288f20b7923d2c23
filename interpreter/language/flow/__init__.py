"""What can be told of a game without playing it: where its pieces may go, and who may know each value."""
