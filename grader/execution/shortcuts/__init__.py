"""The grader's side of the speed shortcuts. The rest is in `grader.sandbox.shortcuts`.

`switch` turns them all off, and repeats a run that gave them up. `shared_process` makes a script's runs in one
process, if `sharing_rules` shows that to be safe.
"""
