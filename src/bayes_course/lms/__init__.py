"""Read the downloads and grade sheets of a learning management system (LMS)."""
