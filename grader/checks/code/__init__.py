"""Checks of how the code is written."""
