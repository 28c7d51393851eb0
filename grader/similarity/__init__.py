"""Find submissions that are unusually alike. No student's code is run, and no mark is touched."""
