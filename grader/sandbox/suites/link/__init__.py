"""What both sides use: messages, values that cross, and proxies for the objects that do not."""
