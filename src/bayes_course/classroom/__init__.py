"""What is stored about one class, and the students, submissions and totals that follow from it."""
