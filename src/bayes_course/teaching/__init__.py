"""Data, figures, widgets and quizzes for the lessons. Knows nothing of checking or grading."""
