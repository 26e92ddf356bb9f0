"""The MITI form: one person's coding of one session, as PDF or Word."""
