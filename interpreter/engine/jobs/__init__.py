"""The ways into the machine from Python, and its long jobs."""
