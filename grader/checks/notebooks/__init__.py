"""Checks of a notebook's sections and variables."""
