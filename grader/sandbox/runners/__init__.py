"""Run each kind of work. `table` has one row for each kind, and each kind has a module."""
