"""Generated courses and answers, graded by Holdout and by a run in one process."""
