"""Checks of what a program prints."""
