"""Run an instructor's tests in one process and the student's code in another.

`tests` is the side that runs pytest, `work` the side that runs the student's code, and `link` what joins the two.
The student's code has all of the work's process in its power, so only the tests' side enforces anything.
"""
