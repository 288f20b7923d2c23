"""What the studio in editors/studio asks of this package, which runs in the browser there."""
