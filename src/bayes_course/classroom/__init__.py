"""What is stored about one class: submissions, rosters, results, deadlines and totals."""
