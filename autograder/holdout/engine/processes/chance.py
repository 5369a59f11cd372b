"""Fixing every source of chance, so that the same work always gets the same score."""

import importlib
import random
import sys
from typing import Any

_for_workers = random.Random()


def seed(number: int) -> None:
    random.seed(number)
    _for_workers.seed(f"workers of {number}")
    if "numpy" in sys.modules:
        numpy_random: Any = importlib.import_module("numpy.random")
        numpy_random.seed(number)
        numpy_random.bit_generator.randbits = random.Random(number).getrandbits


def seed_for_a_worker() -> int:
    return _for_workers.getrandbits(32)
