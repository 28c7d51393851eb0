"""Checks of the variables that a notebook or a module sets."""
