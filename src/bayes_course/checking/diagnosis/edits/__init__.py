"""The small changes that are tried on a wrong answer."""
