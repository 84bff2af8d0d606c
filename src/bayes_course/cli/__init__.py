"""The `bayes-course` command: its options, and what it prints."""
