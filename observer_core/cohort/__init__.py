"""A group of trainees: whose each file is, how each trainee stands, and that as tables and a PDF."""
