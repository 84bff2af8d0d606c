"""What a student calls: `check`, `hint`, `progress`, `solution` and saved work."""
