"""The page on which people mark written answers."""
