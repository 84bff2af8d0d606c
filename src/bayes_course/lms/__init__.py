"""The files that a learning management system gives: downloads and grade sheets."""
