"""The side that runs the student's code, and does what the tests ask of it."""
