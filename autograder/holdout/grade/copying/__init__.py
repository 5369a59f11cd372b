"""Signs of copying, from the instructor or from another student. None changes a score."""
