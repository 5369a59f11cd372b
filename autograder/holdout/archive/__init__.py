"""Putting a term in one file, and clearing the course for the next."""
