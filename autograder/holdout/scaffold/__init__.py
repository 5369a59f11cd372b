"""A copy of the course that ships with Holdout, its updates, new assignments, a made-up class."""
