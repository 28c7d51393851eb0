"""Checks of written answers, reports and data files."""
