"""The kinds of run that a rubric can ask for."""
