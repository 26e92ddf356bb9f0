"""The supervisor's cohort: bringing its files in, and a row for each trainee."""
