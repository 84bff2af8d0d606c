"""What formgrader shows to the people who mark."""
