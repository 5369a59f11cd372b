"""Courses kept in real git repositories."""

import subprocess


def git(root, *args):
    return subprocess.check_output(["git", *args], cwd=root, text=True)


def committed(root):
    """Commit everything, as an instructor would, and return the list of tracked files."""
    if not (root / ".git").exists():
        git(root, "init", "--quiet")
    git(root, "config", "user.name", "Made-up Instructor")
    git(root, "config", "user.email", "instructor@example.org")
    git(root, "add", ".")
    git(root, "commit", "--quiet", "--allow-empty", "-m", "Our course")
    return git(root, "ls-files")
