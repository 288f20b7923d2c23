"""Games and states as users meet them: labels, views, observations, failures and examples."""
