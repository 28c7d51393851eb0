"""Run each kind of work: a script, a module, a notebook, a report or a MATLAB file."""
