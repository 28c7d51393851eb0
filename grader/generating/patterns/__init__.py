"""Learn from a function's examples what its arguments look like, and draw more that look the same."""
