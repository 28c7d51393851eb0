"""Checks of what functions return."""
