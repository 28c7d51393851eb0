"""Record what student code does: its figures, calls, variables and errors."""
