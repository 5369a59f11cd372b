"""Diagrams of which vintages train and which validate."""

from collections.abc import Iterable, Sequence

import pandas as pd
from matplotlib.axes import Axes

from .style import PALE, TEST, TRAINING, VALIDATION, Look, Picture, canvas, dots, finish, label

type Split = tuple[Sequence[int], Sequence[int]]


def splits(y: pd.Series, rounds: Iterable[Split], scores: Sequence[float] = ()) -> Picture:
    """A row for each (training positions, validation positions) pair, with its MSE if given."""
    rounds = list(rounds)
    figure, (axes,) = canvas(height=min(3.6, 1.6 + 0.4 * len(rounds)))
    size = min(150, 700 / len(rounds))
    for row, (training, validation) in enumerate(rounds, 1):
        dots(axes, range(len(y)), [row] * len(y), Look(PALE, "."), s=size / 2)
        _row(axes, row, training, TRAINING, "training", size)
        _row(axes, row, validation, VALIDATION, "validation", size)
    for row, score in enumerate(scores, 1):
        axes.text(len(y), row, f"MSE {score:.2f}", va="center")
    rows = range(1, len(rounds) + 1)
    axes.set_yticks(rows[:: 1 + len(rounds) // 10])
    axes.set(ylabel="Round", ylim=(len(rounds) + 0.6, 0.4))
    _years(axes, y)
    held = ", ".join(map(str, y.index[sorted(rounds[0][1])]))
    alt = (
        f"Diagram of {len(y)} vintages split for training and validation, a row to a round. "
        f"Round 1 of {len(rounds)} trains on {len(rounds[0][0])} and validates on {held}."
    )
    return finish(figure, alt, legend_above=True)


def nested(y: pd.Series, outer: Split, inner: Iterable[Split]) -> Picture:
    """One outer round: the inner rounds that choose a model, then the refit that is tested."""
    figure, (axes,) = canvas()
    kept, held = pd.Index(outer[0]), outer[1]
    names: list[str] = []
    for row, (training, validation) in enumerate(inner):
        _row(axes, row, kept[training], TRAINING, "training")
        _row(axes, row, kept[validation], VALIDATION, "validation: chooses")
        names.append(f"Inner round {row + 1}")
    _row(axes, len(names), kept, TRAINING, "training")
    _row(axes, len(names), held, TEST, "test: only scores", size=190)
    axes.axhline(len(names) - 0.5, color=PALE)
    axes.set_yticks(range(len(names) + 1), [*names, "Refit the winner"])
    axes.set_ylim(len(names) + 0.6, -0.6)
    _years(axes, y)
    alt = (
        f"Diagram of one outer round. {len(held)} vintages are absent from all {len(names)} inner "
        f"rounds, which split the other {len(kept)}. They appear only to test the refitted winner."
    )
    return finish(figure, alt, legend_above=True)


def _row(
    axes: Axes, row: int, positions: Sequence[int], style: Look, name: str, size: float = 120
) -> None:
    dots(axes, positions, [row] * len(positions), style, s=size, label=name)


def _years(axes: Axes, y: pd.Series) -> None:
    axes.set_xticks(range(len(y)), y.index, rotation=90, fontsize=12)
    axes.set(xlabel=label("year"), xlim=(-0.7, len(y) - 0.3))
