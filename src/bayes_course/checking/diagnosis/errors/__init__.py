"""An exception in a beginner's words, from the expression that failed and its live values."""
