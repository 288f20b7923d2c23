"""What the arrays hold, and the helpers that read and change them."""
