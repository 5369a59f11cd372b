"""The courses that are timed: ours, and ordinary ones in other styles. All students are made up."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd

from benchmarks.measure import timed
from holdout.course import known_answers
from holdout.course.course import Course
from holdout.scaffold.layout import lay_out
from holdout.scaffold.made_up import hand_in

SHIPPED = ("hw1", "hw2", "hw3", "hw4", "hw5")


@dataclass(frozen=True)
class Question:
    right: str
    wrong: str
    visible: str
    hidden: str
    then: str = ""
    """A cell that shows the answer at work."""


@dataclass(frozen=True)
class Workload:
    setup: str
    notebooks: list[list[Question]]
    data_mb: int = 0


_BASICS = [
    Question(
        "def tally(text):\n    return dict(collections.Counter(re.findall(r'\\w+', text.lower())))",
        "def tally(text):\n    return dict(collections.Counter(text.split()))",
        "assert tally('a a') == {'a': 2}",
        "assert tally('A, a b') == {'a': 2, 'b': 1}",
        "tally('the cat and the hat')",
    ),
    Question(
        "def primes(n):\n    return [p for p in range(2, n) if all(p % d for d in range(2, p))]",
        "def primes(n):\n    return [p for p in range(1, n) if all(p % d for d in range(2, p))]",
        "assert 7 in primes(10)",
        "assert len(primes(100)) == 25",
    ),
]
ORDINARY = {
    "notebooks": Workload("import collections, re", [_BASICS] * 3),
    "plots": Workload(
        "import numpy as np, matplotlib.pyplot as plt\nfrom scipy import optimize, stats\n"
        "sample = np.random.default_rng(0).gamma(2, size=500)",
        [
            [
                Question(
                    "def p_value(x):\n    return stats.ttest_1samp(x, 2).pvalue",
                    "def p_value(x):\n    return stats.ttest_1samp(x, 0).pvalue",
                    "assert 0 <= p_value(sample) <= 1",
                    "assert np.isclose(p_value([1, 2, 3]), 1)",
                    "plt.hist(sample, bins=20);",
                ),
                Question(
                    "def root(f):\n    return optimize.brentq(f, 0, 5)",
                    "def root(f):\n    return optimize.brentq(f, 0, 5, xtol=1)",
                    "assert root(lambda x: x - 1) > 0",
                    "np.testing.assert_allclose(root(lambda x: x**3 - 2), 2 ** (1 / 3))",
                    "plt.plot([root(lambda x: x**2 - a) for a in range(1, 20)]);",
                ),
            ]
        ],
    ),
    "forest": Workload(
        "from sklearn.datasets import make_friedman1\n"
        "from sklearn.ensemble import RandomForestRegressor\n"
        "X, y = make_friedman1(600, random_state=0)",
        [
            [
                Question(
                    "forest = RandomForestRegressor(50, random_state=0).fit(X, y)",
                    "forest = RandomForestRegressor(50, max_depth=2, random_state=0).fit(X, y)",
                    "assert len(forest.estimators_) == 50",
                    "assert forest.score(*make_friedman1(200, random_state=1)) > 0.7",
                    "forest.feature_importances_.round(2)",
                )
            ]
        ],
    ),
    "big-file": Workload(
        "import pandas as pd\nsales = pd.read_csv('sales.csv')",
        [
            [
                Question(
                    "by_shop = sales.groupby('shop')['amount'].mean()",
                    "by_shop = sales.groupby('shop')['amount'].median()",
                    "assert len(by_shop) == 50",
                    "assert abs(by_shop[7] - sales['amount'][sales['shop'] == 7].mean()) < 1e-9",
                    "by_shop.head()",
                )
            ]
        ],
        data_mb=50,
    ),
    "own-load": Workload(
        "import pandas as pd",
        [
            [
                Question(
                    "sales = pd.read_csv('sales.csv').query('amount > 0.1')",
                    "sales = pd.read_csv('sales.csv')",
                    "assert sales['town'].nunique() == 4",
                    "assert sales['amount'].min() > 0.1",
                    "sales.head()",
                ),
                Question(
                    "by_town = sales.groupby('town')['amount'].sum()",
                    "by_town = sales.groupby('town')['amount'].mean()",
                    "assert len(by_town) == 4",
                    "assert abs(by_town.sum() - sales['amount'].sum()) < 1e-3",
                    "by_town",
                ),
            ]
        ],
        data_mb=50,
    ),
    "array-calls": Workload(
        "import numpy as np",
        [
            [
                Question(
                    "def gap(a, b):\n    return np.abs(a - b).max()",
                    "def gap(a, b):\n    return np.abs(a - b).max().round(12)",
                    "assert gap(np.ones(2), np.zeros(2)) == 1",
                    "for a, b in np.random.default_rng(0).normal(size=(10_000, 2, 5)):\n"
                    "    assert abs(gap(a, b) - max(abs(a - b))) < 4.999e-13",
                )
            ]
        ],
    ),
    "many-calls": Workload(
        "import math",
        [
            [
                Question(
                    "def gcd(a, b):\n    return gcd(b, a % b) if b else a",
                    "def gcd(a, b):\n    return gcd(b, a % b) if b and a < 9990 else a",
                    "assert gcd(4, 6) == 2",
                    "assert all(gcd(n, 360) == math.gcd(n, 360) for n in range(10_000))",
                )
            ]
        ],
    ),
    "big-array": Workload(
        "import numpy as np",
        [
            [
                Question(
                    "def centred(a):\n    return a - a.mean(axis=0)",
                    "def centred(a):\n    return a - a.mean()",
                    "assert centred(np.ones((2, 2))).sum() == 0",
                    "big = np.random.default_rng(0).normal(size=(1_000_000, 3))\n"
                    "assert np.allclose(centred(big).mean(axis=0), 0)",
                )
            ]
        ],
    ),
}


def prepared(root: Path, name: str, size: int) -> list[str]:
    """A released course with a made-up class, whose ids are returned."""
    root.mkdir()
    _write_course(root, name)
    timed(["holdout", "release", name], root)
    return hand_in(Course(root), name, size, seed=size)


def _write_course(root: Path, name: str) -> None:
    """Sources and known answers, from which `made_up.hand_in` makes a class."""
    if name in SHIPPED:
        lay_out(root)
        return
    workload, source, known = (
        ORDINARY[name],
        root / "source" / name,
        root / known_answers.FOLDER / name,
    )
    source.mkdir(parents=True)
    known.mkdir(parents=True)
    for number, questions in enumerate(workload.notebooks, start=1):
        cells = [nbformat.v4.new_markdown_cell(f"# Part {number}"), _cell(workload.setup, "setup")]
        for place, question in enumerate(questions):
            label = f"q{number}{'abc'[place]}"
            hidden = f"### BEGIN HIDDEN TESTS\n{question.hidden}\n### END HIDDEN TESTS"
            cells.append(_cell(question.right, label, solution=True, locked=False))
            cells.append(_cell(f"{question.visible}\n{hidden}", f"{label}-1", grade=True, points=1))
            cells += [nbformat.v4.new_code_cell(question.then)] * bool(question.then)
            text = f"# %% right:\n{question.right}\n# %% wrong:\n{question.wrong}\n"
            (known / f"{label}.py").write_text(text)
        kernel = {"kernelspec": {"name": "python3", "display_name": "3", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, source / f"part{number}.ipynb")
    if workload.data_mb:
        rng, rows = np.random.default_rng(0), workload.data_mb * 34_000
        table = pd.DataFrame({"shop": rng.integers(50, size=rows), "amount": rng.random(rows)})
        table["town"] = rng.choice(["Pauillac", "Margaux", "Pomerol", "Barsac"], rows)
        table.to_csv(source / "sales.csv", index=False)


def _cell(source: str, name: str, **settings: object) -> object:
    flags = {"grade": False, "solution": False, "locked": True, "schema_version": 3}
    return nbformat.v4.new_code_cell(
        source, metadata={"nbgrader": flags | {"grade_id": name} | settings}
    )
