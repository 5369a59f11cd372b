"""Building the zip that Gradescope makes an autograder from."""

import contextlib
import io
import re
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

import holdout
from holdout import files
from holdout.engine.rehearsal import instructors_code
from holdout.hosts.gradescope import ASSIGNMENT
from holdout.model import Assignment
from holdout.syntax import imported_modules

_HOLDOUT = "holdout-course"


def autograder_zip(assignment: Assignment) -> bytes:
    package = Path(holdout.__file__).parent
    contents = {
        ASSIGNMENT: msgspec.json.encode(assignment),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(assignment)).encode(),
    }
    for name, entry in files.walk(package):
        if name.endswith(".py"):
            contents[f"grader/holdout/{name}"] = Path(entry).read_bytes()
    scripts = dict(files.walk(package / "hosts" / "gradescope_scripts"))
    # A Windows checkout may have changed the line endings, which bash would not forgive.
    contents |= {name: Path(entry).read_text().encode() for name, entry in scripts.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts
            member.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _requirements(assignment: Assignment) -> list[str]:
    """Holdout's libraries and the assignment's, at the versions installed here.

    A student may import any that the local grader has, and the scores must be the same.
    """
    providers = metadata.packages_distributions()
    needs = (line for line in metadata.requires(_HOLDOUT) or () if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0] for line in needs}
    for source in instructors_code(assignment):
        for module in imported_modules(source):
            names.update(name.lower() for name in providers.get(module.partition(".")[0], ()))
    pins = dict.fromkeys(sorted(names - {_HOLDOUT}), "")
    for name in pins:
        with contextlib.suppress(metadata.PackageNotFoundError):  # the sandbox's, on macOS
            pins[name] = f"=={metadata.version(name)}"
    return [name + pin for name, pin in pins.items()]
