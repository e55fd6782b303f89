"""Learning how much each kind of evidence counts when references are ranked."""
