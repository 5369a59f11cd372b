"""From the repository's root: python -m tests.generated --cases 10000 --seed 0"""

import argparse
import os
import sys

from .comparison import UNEXPLAINED, WAITING, compare, complaints, summary

parser = argparse.ArgumentParser(description="Compare Holdout with a run in one process.")
parser.add_argument("--cases", type=int, default=500, help="rounded up to whole courses")
parser.add_argument("--seed", type=int, default=0, help="of the first course; the rest count up")
parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
options = parser.parse_args()

cases = compare(options.seed, options.cases, options.jobs)
for case in cases:
    if case.outcome in (UNEXPLAINED, WAITING):
        print(case, end="\n\n")
print(summary(cases))
sys.exit("\n".join(complaints(cases)) or 0)
