"""Practice that needs no recording: what clients say, a trainee's reply, and what to tell them of it."""
