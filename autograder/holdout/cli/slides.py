"""holdout slides"""

from argparse import Namespace
from pathlib import Path

from holdout.errors import OK, HoldoutError
from holdout.slides.building import build


def run(args: Namespace) -> int:
    lectures = Path("lectures")
    if not any(lectures.glob("*.ipynb")):
        raise HoldoutError("There are no notebooks in lectures/. Run this in a course folder.")
    if not args.still:
        print(
            "Drawing the sliders' frames takes a while the first time. --still skips it.",
            flush=True,
        )
    pages = build(lectures, args.output, args.still)
    print(f"Wrote {len(pages)} pages. Open {args.output / 'index.html'}")
    return OK
