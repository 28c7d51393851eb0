"""Checks of what figures show."""
