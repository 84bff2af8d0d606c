"""Mistakes that can be read in the code, its live values or its results, with no search."""
