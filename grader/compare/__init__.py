"""Decide whether two things are equal, and if not, where they differ."""
