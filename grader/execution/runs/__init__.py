"""The kinds of run. Each is one file that says what it needs and observes itself, and one row in `kinds.py`."""
