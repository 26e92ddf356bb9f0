"""Named grids of runs, and their tables and plots beside the papers' figures."""
