"""What bots do inside the machine: imagine worlds that fit what their seat knows, and look ahead in them."""
