"""The interpreter and the libraries on which student code runs."""
