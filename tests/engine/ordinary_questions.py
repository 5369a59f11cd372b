"""Test cells in the styles that nbgrader courses use, each with right and wrong answers."""

from dataclasses import dataclass

SETUP = """
import math, random, io, contextlib, collections, json, re, os, decimal, tools
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
import pytest
from unittest import TestCase, mock
from sklearn.linear_model import LinearRegression
table = pd.read_csv("table.csv")
class Point:
    def __init__(self, x, y):
        self.x, self.y = x, y
"""
TABLE = "town,size,price\nAy,1,2.5\nAy,2,4.5\nBo,3,6.5\nBo,4,\n"
TOOLS = """
calls, LIMIT = 0, 5
def costly(x):
    global calls
    calls += 1
    return x * x
def capped(x): return min(x, LIMIT)
def is_same(a, b): return a is b
def forbid(name): globals()[name] = None
"""


@dataclass
class Question:
    right: str
    wrong: str
    test: str
    moved: str = ""
    """Words from the reason for running the test in the student's process, if it has to."""
    also_right: str = ""
    given: str = ""


QUESTIONS = {
    "plain-assert": Question(
        "def double(x): return 2 * x",
        "def double(x): return x + 2",
        "assert double(2) == 4\nassert double(5) == 10\nassert isinstance(double(1), int)",
    ),
    "large-array-changed": Question(
        "def halve(a):\n    a /= 2\n    return a.T",
        "def halve(a): return a.T / 2",
        "big = np.ones((50_000, 3))\nassert halve(big).shape == (3, 50_000)\n"
        "assert big[-1, -1] == 0.5",
    ),
    "large-array-read-only": Question(
        "def lift(a): return a + 1",
        "def lift(a):\n    a += 1\n    return a",
        "big = np.zeros(100_000)\nbig.flags.writeable = False\nassert lift(big).sum() == 100_000",
    ),
    "large-variable": Question(
        "long = pd.DataFrame({'n': range(50_000), 'word': ['a', None] * 25_000})",
        "long = pd.DataFrame({'n': range(50_000), 'word': 'a'})",
        "assert long['word'].isna().sum() == 25_000\nassert long['n'].iloc[-1] == 49_999",
    ),
    "long-text-changed": Question(
        "def shout(frame):\n    frame.loc[9, 'word'] = 'A'\n    return frame['word']",
        "def shout(frame): return frame['word'].mask(frame.index == 9, 'A')",
        "words = pd.DataFrame({'word': np.array(['a', 'b'] * 30_000), 'n': 1.5})\n"
        "assert shout(words).value_counts().to_dict() == {'a': 30_000, 'b': 29_999, 'A': 1}\n"
        "assert words['word'][9] == 'A' and words['n'].sum() == 90_000",
    ),
    "series-as-given": Question(
        "def fill(s):\n    s.iloc[0] = s.iloc[1]\n    return s.dtype, s.name, s.attrs, s.index",
        "def fill(s): return s.dtype, s.name, s.attrs, s.index",
        "for kind in (float, object, 'Int64', 'category', 'M8[s]', str):\n"
        "    for notes in ({}, {'unit': 'm'}):\n"
        "        s = pd.Series([1, 2], ['a', 'a'], name=('x', 1)).astype(kind)\n"
        "        s.attrs = notes\n"
        "        dtype, name, attrs, index = fill(s)\n"
        "        assert (dtype, name, attrs) == (s.dtype, ('x', 1), notes)\n"
        "        assert index.equals(s.index) and s.iloc[0] == s.iloc[1]",
    ),
    "deep-tuples": Question(
        "def chain(n): return (n, chain(n - 1)) if n else None",
        "def chain(n): return (n, chain(n - 1)) if n > 1 else None",
        "link, length = chain(100), 0\nwhile link:\n    link, length = link[1], length + 1\n"
        "assert length == 100",
    ),
    "plot-colours": Question(
        "dots = plt.scatter([1, 2], [1, 2], color=['red', 'blue'])",
        "dots = plt.scatter([1, 2], [1, 2])",
        "assert len(dots.get_facecolors()) == 2",
        also_right="dots = plt.scatter([1, 2], [1, 2], c=[0, 1])\nplt.show()",
    ),
    "variable": Question(
        "total = table['size'].sum()",
        "total = len(table)",
        "assert total == table['size'].sum()",
        also_right="total = 10",
    ),
    "exotic-number": Question(
        "def half(): return 0.5",
        "def half(): return 0.6",
        "assert abs(half() - 0.5) < 1e-9\nassert half() == 0.5\nassert math.isclose(half(), 0.5)",
        also_right="class F(float): pass\ndef half(): return F(0.5)",
    ),
    "exotic-container": Question(
        "def tally(s): return {c: s.count(c) for c in s}",
        "def tally(s): return {c: 1 for c in s}",
        "assert tally('aba') == {'a': 2, 'b': 1}\nassert isinstance(tally(''), dict)",
        also_right="class D(dict): pass\ndef tally(s): return D(collections.Counter(s))",
    ),
    "big-and-small": Question(
        "from fractions import Fraction\n"
        "def values(): return 2**200, Fraction(1, 3), {1}, 1j, b'a'",
        "def values(): return 2**200 + 1, 1 / 3, {1}, 1j, b'a'",
        "from fractions import Fraction\n"
        "assert values() == (2**200, Fraction(1, 3), {1}, 1j, b'a')",
    ),
    "numpy-testing": Question(
        "def scale(a): return (a - a.mean()) / a.std()",
        "def scale(a): return (a - a.mean()) / a.var()",
        "out = scale(np.array([[1.0, 5.0]]))\nnp.testing.assert_allclose(out, [[-1, 1]])\n"
        "assert out.dtype == np.float64 and out.shape == (1, 2)",
    ),
    "pandas-testing": Question(
        "def by_town(t): return t.groupby('town')[['price']].mean()",
        "def by_town(t): return t.groupby('town')[['price']].sum()",
        "want = pd.DataFrame({'price': [3.5, 6.5]}, index=pd.Index(['Ay', 'Bo'], name='town'))\n"
        "pd.testing.assert_frame_equal(by_town(table), want)",
    ),
    "given-data-changed": Question(
        "stock['value'] = stock['n'] * 2",
        "stock['value'] = stock['n'] + 2",
        "assert list(stock['value']) == [2, 6]",
        given="stock = pd.DataFrame({'n': [1, 3]})",
    ),
    "given-random-data": Question(
        "noise_mean = noise.mean()",
        "noise_mean = noise.max()",
        "assert noise_mean == noise.mean()",
        given="noise = np.random.default_rng().normal(size=9)",
    ),
    "given-cell-calls-answer": Question(
        "def triple(x): return 3 * x",
        "def triple(x): return 3 + x",
        "assert triple(2) == 6",
    ),
    "uses-given-result": Question(
        "nine = tripled[2]",
        "nine = tripled[1]",
        "assert nine == tripled[2] == 9",
        given="tripled = [triple(n) for n in (1, 2, 3)]",
    ),
    "try-except": Question(
        "def root(x):\n    if x < 0: raise ValueError('negative input')\n    return x**0.5",
        "def root(x): return x**0.5",
        "try:\n    root(-1)\nexcept ValueError as e:\n    assert 'negative' in str(e)\n"
        "else:\n    raise AssertionError",
    ),
    "pytest-raises": Question(
        "def pick(d, k): return d[k]",
        "def pick(d, k): return d.get(k)",
        "with pytest.raises(KeyError, match='b'):\n    pick({}, 'b')\n"
        "assert pick({'a': 0.1 + 0.2}, 'a') == pytest.approx(0.3)",
    ),
    "library-exception": Question(
        "def invert(m): return np.linalg.inv(m)",
        "def invert(m): return np.linalg.pinv(m)",
        "TestCase().assertRaises(np.linalg.LinAlgError, invert, np.zeros((2, 2)))",
    ),
    "own-exception": Question(
        "class Empty(IndexError): pass\ndef first(s):\n    if not s: raise Empty\n    return s[0]",
        "class Empty(IndexError): pass\ndef first(s): return s[0]",
        "assert issubclass(Empty, IndexError)\nwith pytest.raises(Empty):\n    first([])",
    ),
    "class": Question(
        "class Stack:\n    def __init__(self): self.items = []\n"
        "    def push(self, x): self.items.append(x)\n    def pop(self): return self.items.pop()\n"
        "    def __len__(self): return len(self.items)\n    def __str__(self): return 'stack'",
        "class Stack:\n    def __init__(self): self.items = []\n"
        "    def push(self, x): self.items.append(x)\n    def pop(self): return self.items.pop(0)\n"
        "    def __len__(self): return len(self.items)\n    def __str__(self): return 'stack'",
        "pile = Stack()\npile.push(1); pile.push(2)\nassert isinstance(pile, Stack)\n"
        "assert len(pile) == 2 and str(pile) == 'stack' and not hasattr(pile, 'peek')\n"
        "assert pile.pop() == 2 and not callable(pile)",
    ),
    "shared-object": Question(
        "def depth(s): return len(s)",
        "def depth(s): return 0",
        "pile.push(7)\nassert depth(pile) == 2",
    ),
    "copied-object": Question(
        "def drain(s): s.items.clear()",
        "def drain(s): pass",
        "import copy\nspare = copy.deepcopy(pile)\ndrain(spare)\nassert len(spare) < len(pile)",
    ),
    "operators": Question(
        "class V:\n    def __init__(self, x): self.x = x\n"
        "    def __mul__(self, k): return V(self.x * k)\n"
        "    def __eq__(self, o): return isinstance(o, V) and self.x == o.x",
        "class V:\n    def __init__(self, x): self.x = x\n"
        "    def __mul__(self, k): return V(self.x + k)\n"
        "    def __eq__(self, o): return isinstance(o, V) and self.x == o.x",
        "assert V(2) * 3 == V(6)\nassert V(1) != V(2)",
    ),
    "given-class": Question(
        "def flip(p):\n    assert isinstance(p, Point)\n    return Point(p.y, p.x)",
        "def flip(p): return (p.y, p.x)",
        "q = flip(Point(1, 2))\nassert isinstance(q, Point) and (q.x, q.y) == (2, 1)",
    ),
    "generator": Question(
        "def evens():\n    n = 0\n    while True:\n        yield n\n        n += 2",
        "def evens(): return iter(range(0, 100, 2))",
        "import itertools, types\nassert isinstance(evens(), types.GeneratorType)\n"
        "assert list(itertools.islice(evens(), 3)) == [0, 2, 4]",
    ),
    "generator-argument": Question(
        "def add_up(items): return sum(items)",
        "def add_up(items): return sum(items) + sum(items) + 1",
        "assert add_up(n * n for n in range(4)) == 14",
    ),
    "function-argument": Question(
        "def twice(f): return lambda x: f(f(x))",
        "def twice(f): return f",
        "seen = []\ndef step(x):\n    seen.append(x)\n    return x + 1\n"
        "assert twice(step)(0) == 2 and seen == [0, 1]",
    ),
    "mutates": Question(
        "def tidy(s, a, t):\n    s.sort(); a *= 2; t['one'] = 1",
        "def tidy(s, a, t):\n    s.sort(); a = a * 2; t['one'] = 1",
        "s, a, t = [2, 1], np.ones(2), table.copy()\ntidy(s, a, t=t)\n"
        "assert s == [1, 2] and a.sum() == 4 and 'one' in t",
    ),
    "must-not-mutate": Question(
        "def middle(s): return sorted(s)[len(s) // 2]",
        "def middle(s):\n    s.sort()\n    return s[len(s) // 2]",
        "s = [3, 1, 2]\nassert middle(s) == 2 and s == [3, 1, 2]",
    ),
    "must-copy": Question(
        "def copied(s): return list(s)",
        "def copied(s): return s",
        "s = [1]\nassert copied(s) == s and copied(s) is not s",
    ),
    "must-not-be-a-view": Question(
        "def head(a): return a[:2].copy()",
        "def head(a): return a[:2]",
        "a = np.arange(4)\nassert not np.shares_memory(head(a), a)",
    ),
    "rows-must-be-separate": Question(
        "def grid(n): return [[0] * n for _ in range(n)]",
        "def grid(n): return [[0] * n] * n",
        "rows = grid(2)\nrows[0][0] = 1\nassert rows == [[1, 0], [0, 0]]",
    ),
    "rows-shared-between-calls": Question(
        "def board(): return [[0], [0]]\ndef put(b): b[0][0] = 1",
        "def board(): return [[0]] * 2\ndef put(b): b[0][0] = 1",
        "squares_ = board()\nput(squares_)\nassert squares_ == [[1], [0]]",
    ),
    "must-not-change-rows": Question(
        "def padded(m): return [r + [0] for r in m]",
        "def padded(m): return [r.__iadd__([0]) for r in m]",
        "row = [1]\nassert padded([row]) == [[1, 0]] and row == [1]",
    ),
    "must-not-keep-argument": Question(
        "class Bag:\n    def __init__(s, xs): s.xs = list(xs)\n    def add(s): s.xs.append(2)",
        "class Bag:\n    def __init__(s, xs): s.xs = xs\n    def add(s): s.xs.append(2)",
        "things = [1]\nBag(things).add()\nassert things == [1]",
    ),
    "given-data-shuffled": Question(
        "deck.reverse()",
        "deck[0] = 5",
        "assert sorted(deck) == [0, 1, 2]",
        given="deck = [0, 1, 2]",
    ),
    "given-data-extended": Question(
        "menu['tea'] = 2\nlow = min(menu.values())",
        "low = 7",
        "assert low == min(menu.values())",
        also_right="menu['tea'] = 0.5\nlow = 0.5",
        given="menu = {'pie': 1}",
    ),
    "given-data-kept": Question(
        "clean = gaps.dropna()",
        "gaps.dropna(inplace=True)\nclean = gaps",
        "assert len(clean) == 1 and len(gaps) == 2",
        given="gaps = pd.Series([1, None])",
    ),
    "given-name-reused": Question(
        "centred = X - X.mean()",
        "centred = X",
        "assert centred.sum() == 0",
        also_right="centred = X = X - X.mean()",
        given="X = np.array([1.0, 2, 6])",
    ),
    "given-from-reused-name": Question(
        "energy = Z.sum()", "energy = 0", "assert energy == Z.sum()", given="Z = X**2"
    ),
    "same-object-twice": Question(
        "class Cart:\n    def add(s, p): s.x = p.x\n    def has(s, p): return s.x == p.x",
        "class Cart:\n    def add(s, p): pass\n    def has(s, p): return False",
        "cart, spot = Cart(), Point(1, 2)\ncart.add(spot)\nassert cart.has(spot)",
        also_right="class Cart:\n    def add(s, p): s.p = p\n    def has(s, p): return s.p is p",
    ),
    "named-tuple-class": Question(
        "class Box:\n    def __init__(s, w): s.w = w\n    def area(s): return s.w**2",
        "class Box:\n    def __init__(s, w): s.w = w\n    def area(s): return s.w",
        "assert isinstance(Box(3), Box) and Box(3).area() == 9",
        also_right="import typing\nclass Box(typing.NamedTuple):\n    w: int\n"
        "    def area(s): return s.w**2",
    ),
    "has-a-special-method": Question(
        "class Deck:\n    def __contains__(s, x): return True",
        "class Deck: pass",
        "assert hasattr(Deck(), '__contains__')",
    ),
    "callback-signature": Question(
        "def arity(f): return 2",
        "def arity(f): return 1",
        "assert arity(lambda a, b=3: 0) == 2",
        also_right="import inspect\ndef arity(f): return len(inspect.signature(f).parameters)",
    ),
    "exception-with-two-bases": Question(
        "def share(n): raise ValueError",
        "def share(n): return 1 / n",
        "with pytest.raises(ValueError):\n    share(0)",
        also_right="class Bad(ZeroDivisionError, ValueError): pass\ndef share(n): raise Bad",
    ),
    "time-zone": Question(
        "when = pd.to_datetime(pd.Series(['2024-01-01T10:00+02:00']), utc=True)",
        "when = pd.to_datetime(pd.Series(['2024-01-01T10:00']), utc=True)",
        "assert when[0] == pd.Timestamp('2024-01-01T08:00Z')",
        also_right="import dateutil\n"
        "when = pd.Series([dateutil.parser.parse('2024-01-01T10:00+02:00')])",
    ),
    "global-in-a-function": Question(
        "def store():\n    global out\n    out = 5\nstore()", "out = 4", "assert out == 5"
    ),
    "changes-a-global": Question(
        "count = 0\ndef bump():\n    global count\n    count += 1",
        "count = 0\ndef bump(): pass",
        "before = count\nbump()\nassert count == before + 1",
    ),
    "deleted-global": Question(
        "def squares(n): return [i * i for i in range(n)]\ndef sum_sq(n): return sum(squares(n))",
        "def squares(n): return [i * i for i in range(n)]\n"
        "def sum_sq(n): return sum(i * i for i in range(n))",
        "kept = squares\ndel squares\ntry:\n    with pytest.raises(NameError):\n        sum_sq(2)\n"
        "finally:\n    squares = kept\nassert sum_sq(3) == 5",
    ),
    "replaced-global": Question(
        "def base(): return 1\ndef more(): return base() + 1",
        "def base(): return 1\ndef more(): return 2",
        "kept, base = base, lambda: 10\ntry:\n    assert more() == 11\nfinally:\n    base = kept",
    ),
    "global-set-by-test": Question(
        "rate = 1\ndef taxed(x): return x * rate",
        "rate = 1\ndef taxed(x): return x",
        "rate = 3\nassert taxed(2) == 6",
        moved="sets rate",
    ),
    "shadows-a-builtin": Question(
        "def ascii(n): return chr(n)",
        "def ascii(n): return str(n)",
        "assert ascii(65) == 'A'",
    ),
    "captured-output": Question(
        "def greet(name): print('Hi', name)",
        "def greet(name): return 'Hi ' + name",
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n    greet('Al')\n"
        "assert out.getvalue() == 'Hi Al\\n'",
    ),
    "mock-argument": Question(
        "def notify(send): send('done', urgent=True)",
        "def notify(send): send('done')",
        "send = mock.Mock(return_value=None)\nnotify(send)\n"
        "send.assert_called_once_with('done', urgent=True)",
    ),
    "patched-input": Question(
        "def ask(): return int(input())",
        "def ask(): return input()",
        "with mock.patch('builtins.input', return_value='4'):\n    assert ask() == 4",
        moved="replaces builtins.input",
    ),
    "forbidden-by-patch": Question(
        "def average(s): return sum(s) / len(s)",
        "def average(s): return np.mean(s)",
        "with mock.patch('numpy.mean', side_effect=AssertionError):\n"
        "    assert average([1, 3]) == 2",
        moved="replaces numpy.mean",
    ),
    "patched-by-helper": Question(
        "def biggest(s): return sorted(s)[-1]",
        "def biggest(s): return np.max(s)",
        "assert without_max(biggest, [1, 3]) == 3",
        moved="replaces numpy.max",
        given="def without_max(f, s):\n    with mock.patch('numpy.max', None):\n"
        "        return f(s)",
    ),
    "must-not-warn": Question(
        "def inverse(a): return 1 / a[a != 0]",
        "def inverse(a): return (1 / a)[a != 0]",
        "import warnings\nwith warnings.catch_warnings(action='error'):\n"
        "    inverse(np.arange(2));",
        moved="handling of warnings",
    ),
    "reads-locals": Question(
        "answer_42 = 42", "answer_41 = 42", "assert 'answer_42' in locals()", moved="solution fails"
    ),
    "reads-source": Question(
        "def ones(n): return [1] * n",
        "def ones(n): return [1 for _ in range(n)]",
        "import inspect\nassert ones(1) == [1] and 'for' not in inspect.getsource(ones)",
        moved="solution fails",
    ),
    "docstring": Question(
        "def noted():\n    'Says so.'", "def noted(): pass", "assert noted.__doc__"
    ),
    "returned-axes": Question(
        "def chart():\n    _, ax = plt.subplots()\n    ax.plot([1, 2])\n    ax.set_xlabel('year')\n"
        "    return ax",
        "def chart():\n    _, ax = plt.subplots()\n    ax.plot([1, 2])\n    return ax",
        "ax = chart()\nassert ax.get_xlabel() == 'year'\n"
        "assert list(ax.lines[0].get_ydata()) == [1, 2]",
    ),
    "current-axes": Question(
        "def draw(): plt.title('Prices')",
        "def draw(): plt.title('')",
        "draw()\nassert plt.gca().get_title() == 'Prices'",
        moved="solution fails",
    ),
    "fitted-model": Question(
        "model = LinearRegression().fit(table[['size']][:3], table['price'][:3])",
        "model = LinearRegression()",
        "assert isinstance(model, LinearRegression)\nassert np.isclose(model.coef_[0], 2)\n"
        "assert np.allclose(model.predict(pd.DataFrame({'size': [5]})), 10.5)",
    ),
    "model-argument": Question(
        "def train(m): m.fit([[0], [1]], [0, 3])",
        "def train(m): LinearRegression().fit([[0], [1]], [0, 3])",
        "m = LinearRegression()\ntrain(m)\nassert np.allclose(m.predict([[2]]), 6)",
    ),
    "seeded-by-test": Question(
        "def roll(): return np.random.randint(10**6)",
        "def roll(): return np.random.default_rng().integers(10**6)",
        "np.random.seed(3)\none = roll()\nnp.random.seed(3)\nassert roll() == one",
    ),
    "generator-advances": Question(
        "def sample(rng): return rng.normal()",
        "def sample(rng): return np.random.default_rng(0).normal()",
        "rng = np.random.default_rng(1)\nassert sample(rng) != sample(rng)",
    ),
    "writes-a-file": Question(
        "with open('out.txt', 'w') as f: f.write('hi')",
        "with open('out.txt', 'w') as f: f.write('ho')",
        "assert open('out.txt').read() == 'hi'",
        moved="solution fails",
    ),
    "copies-a-file": Question(
        "import shutil\ndef backup(): return open(shutil.copy2('table.csv', 'b.csv')).read(4)",
        "def backup(): return ''",
        "assert backup() == 'town'",
    ),
    "magic": Question(
        "def quick(): return 1",
        "def quick(): return 2",
        "%time r = quick()\nassert r == 1",
        "only IPython",
    ),
    "awaited": Question(
        "async def later(): return 1",
        "async def later(): return 2",
        "assert await later() == 1",
        "only IPython",
    ),
    "partial-credit": Question(
        "def sign(x): return (x > 0) - (x < 0)",
        "def sign(x): return 1 if x > 0 else -1",
        "sum(0.5 for x, s in [(3, 1), (-3, -1), (0, 0), (9, 1)] if sign(x) == s)",
    ),
    "complains-on-stderr": Question(
        "def seven(): return 7",
        "def seven(): return 8",
        "import sys\nif seven() != 7:\n    print('not seven', file=sys.stderr)",
    ),
}

# Each of these takes a test and its answer to share one process.
QUESTIONS |= {
    "comprehension-variable": Question(
        "sq = [ys * ys for ys in (1, 2, 3)]",
        "sq = []",
        "assert sq == [v * v for v in ys]",
        given="ys = [1, 2, 3]",
    ),
    "stray-draw": Question(
        "drew = True",
        "drew = False",
        "assert drew",
        also_right="drew = np.random.rand() < 1",
        given="np.random.seed(0)",
    ),
    "drawn-after-a-stray-draw": Question(
        "heaviest = seed_mass.max()",
        "heaviest = seed_mass.min()",
        "assert heaviest == seed_mass.max()",
        given="seed_mass = np.random.rand(5)",
    ),
    "large-global-kept": Question(
        "many = [float(-n) for n in range(10_000)]\ndef least(): return sorted(many)[0]",
        "many = [float(-n) for n in range(10_000)]\n"
        "def least():\n    many.sort()\n    return many[0]",
        "as_it_was = list(many)\nassert least() == -9999 and many == as_it_was",
    ),
    "large-given-kept": Question(
        "def lowest(): return np.sort(heap)[0]",
        "def lowest():\n    heap.sort()\n    return heap[0]",
        "first = heap[0]\nassert (lowest(), heap[0])[1] == first",
        given="heap = -np.arange(10_000.0)",
    ),
    "given-passed-and-changed": Question(
        "def median(s): return sorted(s)[1]",
        "def median(s): return s[0]",
        "assert median(trio) == 2",
        also_right="def median(s):\n    s.sort()\n    return s[1]",
        given="trio = [3, 2, 1]",
    ),
    "given-read-after-that": Question("lead = trio[0]", "lead = 0", "assert lead == trio[0]"),
    "changed-before-an-error": Question(
        "def take(s, n): raise ValueError",
        "def take(s, n):\n    s.pop()\n    raise ValueError",
        "shelf = [1]\nwith pytest.raises(ValueError):\n    take(shelf, 2)\nassert shelf == [1]",
    ),
    "mutable-default-is": Question(
        "def add(x): return [x]",
        "def add(x, to=[]):\n    to.append(x)\n    return to",
        "assert add(1) is not add(2)",
    ),
    "mutable-default-changes": Question(
        "def push(x): return {'last': [x]}",
        "def push(x, to=[0]):\n    to[0] = x\n    return {'last': to}",
        "earlier, later_ = push(1), push(2)\nassert earlier == {'last': [1]}",
    ),
    "given-name-of-a-builtin": Question(
        "picked = list(filter)",
        "picked = filter",
        "assert picked is not filter",
        given="filter = [1]",
    ),
    "reused-buffer": Question(
        "def pair(x): return np.full(2, x)",
        "room = np.zeros(9)\ndef pair(x):\n    room[:] = x\n    return room[:2]",
        "ones_, twos = pair(1), pair(2)\nassert ones_.sum() == 2",
    ),
    "identity-in-a-helper": Question(
        "def fresh(): return []",
        "def fresh(it=[]): return it",
        "assert not tools.is_same(fresh(), fresh())",
    ),
    "numpy-errors": Question(
        "def safe(a): return np.divide(1, a, where=a != 0, out=np.zeros(2))",
        "def safe(a): return np.where(a != 0, 1 / a, 0)",
        "with np.errstate(all='raise'):\n    assert safe(np.arange(2))[0] == 0",
        also_right="def safe(a):\n    try: return 1 / a\n    except FloatingPointError: return a",
    ),
    "decimal-context": Question(
        "def third(): return decimal.Decimal(1) / 4",
        "def third(): return decimal.Decimal(1) / 3 * 3 / 4",
        "with decimal.localcontext(traps=[decimal.Inexact]):\n"
        "    assert abs(third() * 4 - 1) < 0.1",
        moved="decimal context",
    ),
    "environment": Question(
        "def mode(): return 'a'",
        "def mode(): return os.environ.get('MADE_UP', 'a')",
        "with mock.patch.dict(os.environ, MADE_UP='b'):\n    assert mode() == 'a'",
        moved="environment",
    ),
    "leaves-settings-alone": Question(
        "def tidy_text(a): return np.array2string(a, precision=1)",
        "def tidy_text(a):\n    np.set_printoptions(linewidth=len(a) + 70)\n    return '[1.]'",
        "width = np.get_printoptions()['linewidth']\nassert tidy_text(np.ones(1)) == '[1.]'\n"
        "assert np.get_printoptions()['linewidth'] == width",
    ),
    "leaves-the-stream-alone": Question(
        "def noise_(): return np.random.default_rng().random()",
        "def noise_(): return np.random.random()",
        "np.random.seed(1)\nnoise_()\n"
        "assert np.random.random() == np.random.RandomState(1).random()",
    ),
    "leaves-files-alone": Question(
        "def count_rows(): return 4",
        "def count_rows():\n    open('scratch.txt', 'w').close()\n    return 4",
        "assert count_rows() == 4 and not os.path.exists('scratch.txt')",
    ),
    "helper-counter": Question(
        "def two_squares(x): return 2 * tools.costly(x)",
        "def two_squares(x): return tools.costly(x) + tools.costly(x)",
        "tools.calls = 0\nassert two_squares(3) == 18 and tools.calls <= 1",
    ),
    "helper-switch": Question(
        "def cap(x): return min(x, 5)",
        "def cap(x): return tools.capped(x)",
        "tools.LIMIT = 0\nassert cap(9) == 5",
    ),
    "helper-patch": Question(
        "def cube(x): return x**3",
        "def cube(x): return x * tools.costly(x)",
        "tools.forbid('costly')\nassert cube(2) == 8",
        moved="replaces tools.costly",
    ),
    "given-function-counter": Question(
        "def find(): return probe(1)",
        "def find(): return probe(0) + probe(1)",
        "assert find() == 1 >= probe.calls",
        given="def probe(x):\n    probe.calls += 1\n    return x\nprobe.calls = 0",
    ),
    "global-spoilt-by-test": Question(
        "def size_of(rows): return len(rows)",
        "def size_of(rows): return len(sample_rows)",
        "sample_rows = None\nassert size_of([1, 2]) == 2",
        given="sample_rows = [5, 6]",
    ),
    "absent-name": Question(
        "def spread(): pass", "import statistics as stats_", "assert 'stats_' not in globals()"
    ),
    "signature": Question(
        "def plus(a, b): return a + b",
        "def plus(a, b, c=0): return a + b",
        "import inspect\nassert len(inspect.signature(plus).parameters) == 2",
        moved="solution fails",
    ),
    "tagged": Question("seven_ = 7", "seven_ = 8", "assert seven_ == 7", moved="tagged"),
    "bytes-not-bytearray": Question(
        "def raw(): return {'a': [b'x']}, collections.deque([bytearray(b'y')])",
        "def raw(): return {'a': [bytearray(b'x')]}, collections.deque([bytearray(b'y')])",
        "one_, other = raw()\nassert (type(one_['a'][0]), type(other[0])) == (bytes, bytearray)",
    ),
    "only-like-a-list": Question(
        "def firsts(): return [1, 2]",
        "class Seq(collections.abc.Sequence):\n    def __len__(s): return 2\n"
        "    def __getitem__(s, i): return [1, 2][i]\ndef firsts(): return Seq()",
        "assert firsts() == [1, 2]",
    ),
    "dict-subclass": Question(
        "def record(): return {'a': [1]}",
        "class Rec(dict): pass\ndef record(): return Rec(a=[2])",
        "assert json.dumps(record()) == '{\"a\": [1]}' and {**record()} == {'a': [1]}",
        also_right="class Rec(dict): pass\nclass Row(list): pass\n"
        "def record(): return Rec(a=Row([1]))",
    ),
    "list-subclass": Question(
        "def run_of(): return [1]",
        "def run_of(): return (1,)",
        "r = run_of()\nassert [0] + r == [0, 1] and r * 2 == [1, 1] and 1 in r",
        also_right="class Run(list): pass\ndef run_of(): return Run([1])",
    ),
    "str-subclass": Question(
        "def code(): return 'ab1'",
        "class Code(str): pass\ndef code(): return Code('1ab')",
        "r = code()\n"
        "assert re.fullmatch('[a-z]+1', r) and 'b1' in r and '-'.join([r, r])[4] == 'a'",
        also_right="import enum\nclass Code(enum.StrEnum):\n    A = 'ab1'\n"
        "def code(): return Code.A",
    ),
    "subclass-with-methods": Question(
        "class Pile(list):\n    def put(s, x): s.append(x)",
        "class Pile(list):\n    def put(s, x): s.insert(0, x)",
        "p = Pile()\np.append(1)\np.put(2)\n"
        "assert p == [1, 2] and isinstance(p, Pile) and p.pop() == 2",
    ),
    "sparse": Question(
        "def eye(): return np.eye(2)",
        "import scipy.sparse\ndef eye(): return scipy.sparse.csr_matrix(np.ones((2, 2)))",
        "import scipy.sparse\nm = eye()\n"
        "assert ((m.toarray() if scipy.sparse.issparse(m) else m) == np.eye(2)).all()\n"
        "assert list(m @ np.arange(2)) == [0, 1]",
        also_right="import scipy.sparse\ndef eye(): return scipy.sparse.eye_array(2, format='csr')",
    ),
    "date-offset": Question(
        "monthly = pd.Series(1, pd.to_datetime(['2024-01-15', '2024-02-15']))",
        "monthly = pd.Series(1, pd.date_range('2024-01-15', periods=2, freq='30D'))",
        "assert list(monthly.index.day) == [15, 15]",
        also_right="monthly = pd.Series(\n"
        "    1, pd.date_range('2024-01-15', periods=2, freq=pd.DateOffset(months=1)))",
    ),
    "callback-from-threads": Question(
        "def each(f, xs): return list(map(f, xs))",
        "def each(f, xs): return xs",
        "assert each(lambda x: x + 1, list(range(300))) == list(range(1, 301))",
        also_right="from concurrent.futures import ThreadPoolExecutor\ndef each(f, xs):\n"
        "    with ThreadPoolExecutor(4) as pool: return list(pool.map(f, xs))",
    ),
    "error-with-parts": Question(
        "def fail():\n    raise ExceptionGroup('all', [OSError(2, 'gone')]) from KeyError('k')",
        "def fail(): raise ExceptionGroup('all', [OSError(3, 'gone')])",
        "with pytest.raises(ExceptionGroup) as caught:\n    fail()\n"
        "assert caught.value.exceptions[0].errno == 2 and caught.value.__cause__.args == ('k',)",
    ),
    "new-syntax": Question(
        "def flat(rows): return frozendict(all=sum(rows, []))\nroot_ = math.sqrt",
        "def flat(rows): return frozendict(all=rows)\nroot_ = math.sqrt",
        "lazy import operator\nout_ = flat([[1], [2]])\n"
        "assert operator.eq(out_, {'all': [1, 2]}) and type(out_) is frozendict and root_(4) == 2",
        also_right="lazy from math import sqrt as root_\ntype Rows[T] = list[list[T]]\n"
        "NONE = sentinel('NONE')\ndef flat[T](rows: Rows[T] | Later = NONE):\n"
        "    return frozendict({**d for d in [{'all': [*row for row in rows]}]})",
    ),
    "template-and-sentinel": Question(
        "GAP = sentinel('GAP')\ndef greeting(n): return t'Hi {n}' if n else GAP",
        "GAP = sentinel('GAP')\ndef greeting(n): return t'Hi {n}' if n else sentinel('GAP')",
        "assert greeting('Al').values == ('Al',) and greeting('') is GAP",
    ),
}
