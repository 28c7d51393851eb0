"""Make runs faster without changing what they do."""
