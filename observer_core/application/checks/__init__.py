"""What works on this computer, and what to do about what does not: for `observer doctor` and the window."""
