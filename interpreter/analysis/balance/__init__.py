"""Simulating, comparing and tuning. The results are records; `reports` puts them into words."""
