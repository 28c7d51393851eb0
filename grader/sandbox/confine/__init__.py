"""Confine a process on Linux, without root."""
