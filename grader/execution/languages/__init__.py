"""The languages in which students can write."""
