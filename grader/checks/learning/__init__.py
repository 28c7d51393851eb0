"""Checks of how models are trained and tested."""
