"""Where the course that ships with Holdout is."""

import site
import sys
from pathlib import Path

from holdout.errors import HoldoutError

_CONFIG = "nbgrader_config.py"
PARTS = ("assignments", "data", "lectures", "source", "staff", "tests/answers", _CONFIG)
_CHECKOUT = Path(__file__).resolve().parents[2]
# A wheel installs the course outside the library path, which student code may read.
_INSTALLED = [Path(base, "share", "holdout-course") for base in (sys.prefix, site.getuserbase())]


def private_folders() -> list[Path]:
    return [folder for folder in (_CHECKOUT, *_INSTALLED) if (folder / _CONFIG).is_file()]


def course_folder() -> Path:
    for folder in private_folders():
        return folder
    raise HoldoutError(
        "The course files are missing from this installation. Install Holdout again."
    )
