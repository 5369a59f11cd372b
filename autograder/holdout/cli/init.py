"""holdout init"""

from argparse import Namespace
from pathlib import Path

from holdout.course import git
from holdout.errors import CHECKS_FAILED, OK
from holdout.scaffold.layout import lay_out
from holdout.scaffold.updating import BRANCH, update

_CONFLICTS = f"""\
In each, keep what you want between <<<<<<< and >>>>>>>, and delete the markers. Until then, a
notebook opens only as text: in JupyterLab, choose Open With > Editor.
Then `git add` those files, and run: git commit
To keep your wording wherever we clash: git merge --abort && git merge -X ours {BRANCH}
To leave things as they were: git merge --abort"""


def run(args: Namespace) -> int:
    status = _update(args.folder.absolute()) if args.update else _lay_out(args.folder)
    _mention_tracked(args.folder)
    return status


def _lay_out(folder: Path) -> int:
    added, kept = lay_out(folder)
    print(f"Added {len(added)} files to {folder}. Its .gitignore keeps students' work out of git.")
    for name in kept:
        print(f"Kept your {name}, which differs from ours.")
    if kept:
        print(f"To merge our corrections with yours: holdout init {folder} --update")
    print("Keep source/, staff/ and tests/ from students: they hold the solutions.")
    print(f"Next, in {folder}: holdout release")
    return OK


def _update(folder: Path) -> int:
    done = update(folder)
    for name in done.skipped:
        print(f"Left out our {name}, since you have your own. To take ours too, rename yours.")
    if done.changed:
        print("Merged our corrections into:", *done.changed, sep="\n  ")
    if done.conflicts:
        print("Your edits and ours clash in:", *done.conflicts, sep="\n  ")
        print(_CONFLICTS)
        return CHECKS_FAILED
    print(f"Next, in {folder}: holdout release" if done.changed else f"{folder} is up to date.")
    return OK


def _mention_tracked(folder: Path) -> None:
    """Ignoring a file does nothing once it has been committed."""
    listed = git.ask(folder, "ls-files", "--cached", "--ignored", "--exclude-standard") or ""
    if names := sorted({line.partition("/")[0] for line in listed.splitlines()}):
        print(
            f"git already tracks ignored files in {', '.join(names)}. If they are students' data, "
            "run `git rm -r --cached` on them. They stay in the history."
        )
