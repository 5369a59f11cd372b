"""The figures in docs/copying.md: python tests/measure_copying.py REFACTORY_DATA MOHLER_CSV"""

import csv
import itertools
import random
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from copies import assignment_with, copies_found, dealt, disguised, own_works, sets_in, shipped
from holdout.grade.copying.own_work import Handout
from holdout.grade.copying.pairs import compare

SEEDS = range(2000, 2020)
"""The thresholds were chosen on other seeds."""


def refactory(folder):
    pools, solutions, stubs = {}, {}, {}
    for question in sorted(folder.glob("question_*")):
        paths = [*question.glob("code/correct/*.py"), *question.glob("code/wrong/*.py")]
        pools[question.name] = [path.read_text() for path in sorted(paths)]
        solutions[question.name] = text = next(question.glob("code/reference/*.py")).read_text()
        heads = [line for line in text.splitlines() if line.startswith("def ")]
        stubs[question.name] = "".join(f"{h}\n    raise NotImplementedError()\n" for h in heads)
    return assignment_with(stubs, solutions), pools


def measure_copies(assignment, pools, classes, seeds=SEEDS):
    def in_part(answers, rng):
        own = {name: rng.choice(pools[name]) for name in rng.sample([*pools], 2)}
        return disguised(answers, rng) | own

    ways = {"disguised": disguised, "edited": partial(disguised, edits=True), "in part": in_part}
    for size, copies in classes:
        honest = [sets_in(assignment, dealt(pools, size, random.Random(s))) for s in seeds]
        listed = [sum(len(each.students) - 1 for each in sets) for sets in honest]
        print(f"{size} students: {sum(listed) / len(seeds)} pairs unplanted, most {max(listed)}")
        for way, disguise in ways.items():
            found = [copies_found(assignment, pools, size, copies, s, disguise) for s in seeds]
            print(f"  {way}: {sum(found)} of {copies * len(seeds)}, least {min(found)}")


def measure_rings(assignment, pools):
    for size, ring in ((5, 5), (10, 5), (10, 10), (30, 10), (300, 5), (300, 10)):
        whole = 0
        for rng in map(random.Random, SEEDS):
            source, *others = dealt(pools, size - ring + 1, rng)
            sets = sets_in(assignment, [disguised(source, rng) for _ in range(ring)] + others)
            whole += any({*map(str, range(ring))} <= {*each.students} for each in sets)
        print(f"A ring of {ring} in {size}: whole in {whole} of {len(SEEDS)}")


def measure_time(assignment, pools):
    for size in (30, 300, 3000):
        everyone, began = dealt(pools, size, random.Random(SEEDS[0])), time.process_time()
        works, read = own_works(assignment, everyone), time.process_time()
        sets = compare(works, works.get, Handout(assignment).solution).sets
        spent = f"{read - began:.2f} s to read, {time.process_time() - read:.2f} s to compare"
        print(f"{size} students: {spent}, {len(sets)} sets")


def measure_prose(path):
    """Each question's answers are taken to be in the same order of students."""
    rows = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        rows[row["id"]].append(row)
    for number, names in itertools.groupby(rows, lambda name: name.partition(".")[0]):
        stubs = dict.fromkeys(names, "YOUR ANSWER HERE")
        prompts = [rows[name][0]["question"] for name in stubs]
        assignment, rng = assignment_with(stubs, {}, "markdown", prompts), random.Random(SEEDS[0])
        everyone = [
            {row["id"]: row["student_answer"].replace("<br>", "\n") for row in own}
            for own in zip(*map(rows.get, stubs), strict=True)
        ]
        found = 0
        for student, answers in enumerate(everyone):
            copy = {name: reworded(text, rng) for name, text in answers.items()}
            sets = sets_in(assignment, [*everyone, copy])
            found += any({str(student), str(len(everyone))} <= {*each.students} for each in sets)
        sizes = [len(each.students) for each in sets_in(assignment, everyone)]
        print(f"Assignment {number}: sets of {sizes}; {found} of {len(everyone)} copies found")


def reworded(text, rng):
    sentences = text.split(". ")
    words = ". ".join(rng.sample(sentences, len(sentences))).split()
    return " ".join(word if rng.random() > 0.1 else "thing" for word in words)


if __name__ == "__main__":
    real = refactory(Path(sys.argv[1]))
    measure_copies(*real, [(2, 1), (5, 1), (10, 1), (30, 3), (300, 20)])
    measure_copies(*real, [(3000, 20)], SEEDS[:3])
    measure_rings(*real)
    measure_time(*real)
    measure_prose(Path(sys.argv[2]))
    for name in ("hw1", "hw2", "hw3", "hw4"):
        with tempfile.TemporaryDirectory() as root:
            print(name)
            measure_copies(*shipped(Path(root), name), [(300, 20)], SEEDS[:5])
