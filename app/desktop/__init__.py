"""What a session asks of the desktop around the window. Each part does what its system allows."""
