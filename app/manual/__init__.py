"""The manual and its glossary, inside the program. Their text is in assets/manual/."""
