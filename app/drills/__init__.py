"""Practice: drills, and feedback on each reply."""
