"""Taking our corrections into a course that has been edited. Git does the merging."""

import json
import os
import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from holdout import files
from holdout.course import git
from holdout.errors import HoldoutError
from holdout.model import Files
from holdout.scaffold import base, ignoring, layout

BRANCH = "holdout-updates"
_BEFORE = "Record Holdout's course as it was taken"
_AFTER = "Bring in Holdout's present course"
_MERGE = "Merge Holdout's corrections"


@dataclass(frozen=True)
class Update:
    changed: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    """If there are any, the merge waits for the instructor to finish it."""
    skipped: list[str] = field(default_factory=list)


def update(root: Path) -> Update:
    recorded = base.of_course(root)
    if not recorded:
        raise HoldoutError(f"{root} is not a course that `holdout init` made. Name its folder.")
    ours = layout.to_merge(layout.shipped())
    skipped = _namesakes(root, ours, recorded)
    ours = {name: data for name, data in ours.items() if _assignment_of(name) not in skipped}
    _require_committed(root, [*ours, base.FILE, ignoring.FILE])
    tracked = [root / name for name in git.paths(root, "ls-files")]
    theirs = [p.read_bytes() for p in tracked if p.is_file() and _may_be_ours(p, recorded)]
    before = base.rebuilt(recorded, [*theirs, *ours.values()])
    # These two go through the merge as well, so that giving it up undoes them.
    own = {n: (root / n).read_bytes() for n in (base.FILE, ignoring.FILE) if (root / n).exists()}
    after = ours | own | {ignoring.FILE: ignoring.completed(ignoring.as_it_is(root))}
    if (present := base.outline(ours)) != recorded or base.FILE not in own:
        after[base.FILE] = base.packed(present)
    if after == before | own:
        return Update(skipped=skipped)
    _branch(root, before | own, after)
    return replace(_merge(root), skipped=skipped)


def _namesakes(root: Path, ours: Files, recorded: base.Base) -> list[str]:
    """Our new assignments whose names the instructor has already used for their own."""
    new = set(map(_assignment_of, ours)) - set(map(_assignment_of, recorded)) - {""}
    return sorted(name for name in new if any((root / "source" / name).glob("*.ipynb")))


def _assignment_of(path: str) -> str:
    found = re.match(r"(?:source|staff|tests/answers)/([^/]+)/", path)
    return found[1] if found else ""


def _may_be_ours(path: Path, recorded: base.Base) -> bool:
    """It may have been renamed. This only spares reading large data of the instructor's."""
    return any(name.endswith(path.suffix) for name in recorded)


def _require_committed(root: Path, ours: list[str]) -> None:
    if not git.is_installed():
        raise HoldoutError("--update has git do the merging, and there is no git. Install it.")
    if (root / ".git").exists():
        git.run(root, "rev-parse")  # for git's own reason, if it will not open the repository
    if not git.ask(root, "ls-tree", "HEAD"):
        layout.ignore_private_files(root)  # or the advice would commit the gradebook
        raise HoldoutError(
            f"{root} is not committed to git. Its .gitignore now keeps students' work out, so run "
            'this there, and try again: git init && git add . && git commit -m "Our course"'
        )
    if git.ask(root, "rev-parse", "--verify", "MERGE_HEAD"):
        raise HoldoutError("A merge is under way. Commit it, or run `git merge --abort`.")
    # Git would overwrite an ignored file without a word.
    tracked = set(git.paths(root, "ls-files"))
    loose = [name for name in ours if name not in tracked and os.path.lexists(root / name)]
    loose += git.paths(root, "diff", "--name-only", "HEAD")
    loose += git.paths(root, "diff", "--name-only", "--cached")
    if names := sorted(set(loose)):
        more = f" and {len(names) - 3} more" if names[3:] else ""
        raise HoldoutError(
            f"There are uncommitted changes to {', '.join(names[:3])}{more}. Commit them first."
        )


def _branch(root: Path, before: Files, after: Files) -> None:
    """Put our files on the branch, after a commit of the base that the course descends from."""
    tip = git.ask(root, "rev-parse", "--verify", f"refs/heads/{BRANCH}")
    if tip and git.run(root, "rev-list", "-1", "--no-commit-header", "--format=%s", tip) != _AFTER:
        raise HoldoutError(f"The branch {BRANCH} has commits of yours. Rename it.")
    tree = _tree(root, before)
    is_merged = tip and git.ask(root, "merge-base", "--is-ancestor", tip, "HEAD") is not None
    if tip and is_merged and git.run(root, "rev-parse", f"{tip}^{{tree}}") == tree:
        start = tip
    else:  # as in a first update, or in a clone that lacks the branch
        start = git.run(root, "commit-tree", "-m", _BEFORE, tree)
        parents = "-p", "HEAD", "-p", start
        joined = git.run(root, "commit-tree", "-m", _BEFORE, *parents, "HEAD^{tree}")
        git.run(root, "merge", "--ff-only", joined)
    end = git.run(root, "commit-tree", "-m", _AFTER, "-p", start, _tree(root, after))
    git.run(root, "branch", "--force", BRANCH, end)


def _tree(root: Path, contents: Files) -> str:
    """It touches neither the instructor's files nor their index."""
    prefix = git.run(root, "rev-parse", "--show-prefix")
    repository = git.run(root, "rev-parse", "--absolute-git-dir")
    with tempfile.TemporaryDirectory(prefix="holdout-") as scratch:
        work = Path(scratch, "work")
        for name, data in contents.items():
            files.write_atomically(work / prefix / name, data)
        apart = {"GIT_DIR": repository, "GIT_WORK_TREE": ".", "GIT_INDEX_FILE": f"{scratch}/index"}
        git.run(work, "add", "--all", "--force", **apart)
        return git.run(work, "write-tree", **apart)


def _merge(root: Path) -> Update:
    try:
        git.run(root, "merge", "--no-ff", "--no-commit", "-Xignore-cr-at-eol", "-m", _MERGE, BRANCH)
    except git.GitError:
        if not _unmerged(root):
            raise
    had = set(git.paths(root, "ls-tree", "-r", "--name-only", "HEAD"))
    for name in set(_unmerged(root)) - had:
        if git.ask(root, "rev-parse", "--verify", f":1:./{name}"):  # deleted, and so it stays
            git.run(root, "rm", "--force", "--", name)
    changed = git.paths(root, "diff", "--name-only", "--relative", "--cached", "--diff-filter=u")
    conflicts = _unmerged(root) + [name for name in changed if _is_broken(root / name)]
    if not conflicts:
        git.run(root, "commit", "--no-edit", "-m", _MERGE)
    return Update([name for name in changed if name not in (base.FILE, *conflicts)], conflicts)


def _unmerged(root: Path) -> list[str]:
    return git.paths(root, "diff", "--name-only", "--relative", "--diff-filter=U")


def _is_broken(path: Path) -> bool:
    """Git merges lines, and two sound edits to a notebook might not make one."""
    try:
        if path.suffix == ".ipynb" and path.exists():
            json.loads(path.read_bytes())
    except ValueError:
        return True
    return False
