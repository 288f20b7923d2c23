"""One pass through the other experiments, which ends in what to change."""
