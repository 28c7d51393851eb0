"""The check that runs an instructor's own tests."""
