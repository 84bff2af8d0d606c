"""What is written once marks are known: feedback, grades.csv, the class report and exports."""
