"""What to tell a trainee: two strengths and one next step, and a code's reason. All is derived from utterances."""
