"""Running a student's code in another process, confined and within limits."""
