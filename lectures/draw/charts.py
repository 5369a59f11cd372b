"""Charts of scores. Each takes its colours from the names of the series, and describes itself."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .style import (
    DASHES,
    GREY,
    INK,
    MSE,
    SIMULATED_MSE,
    TRAINING,
    VALIDATION,
    Look,
    Picture,
    canvas,
    dots,
    finish,
    label,
    look,
    note,
    number,
)

type Marks = Mapping[str, float] | None


def curves(
    table: pd.DataFrame, best: Sequence[str] = (), lines: Marks = None, ylabel: str | None = None
) -> Picture:
    """Each column against the index, with a ring on the minimum of the columns in `best`."""
    figure, (axes,) = canvas()
    alt = plot_curves(axes, table, best, lines)
    if ylabel:
        axes.set_ylabel(ylabel)
    return finish(figure, f"Line chart of {axes.get_ylabel()} against {table.index.name}. {alt}")


def plot_curves(axes: Axes, table: pd.DataFrame, best: Sequence[str], lines: Marks) -> str:
    used: Counter[Look] = Counter()
    alt = []
    for name, values in table.items():
        style = look(name)
        repeat = used[style]
        used[style] += 1
        axes.plot(
            values,
            color=style.color,
            linestyle=DASHES[repeat] if repeat else style.linestyle,
            marker=style.marker if len(values) < 30 else "",
            markersize=5.5,
            markerfacecolor="white" if repeat else style.color,
            label=name,
            clip_on=False,
        )
        alt.append(
            f"{name}: starts at {number(values.iloc[0])}, ends at {number(values.iloc[-1])}, "
            f"lowest ({number(values.min())}) at {values.idxmin():g}."
        )
        if name in best:
            lowest = values.idxmin(), values.min()
            axes.plot(*lowest, "o", ms=16, mfc="none", mec=INK, mew=1.8, clip_on=False)
    if table.index.name == "df":
        axes.set_xscale("log")
        ticks = [tick for tick in (2, 3, 5, 10, 20, 40) if tick <= table.index.max()]
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
    elif len(table) <= 15:
        axes.set_xticks(table.index)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    alt.append(_mark(axes, lines))
    axes.set(
        xlabel=label(table.index.name),
        ylabel=SIMULATED_MSE if table.index.name == "df" else MSE,
        ylim=(0, 1.12 * max([table.max(axis=None), *(lines or {}).values()])),
    )
    return " ".join(alt).strip()


def histogram(values: ArrayLike, xlabel: str, unit: str, lines: Marks = None) -> Picture:
    """How a score varies; `unit` says what is counted. A table gives one pile for each column."""
    figure, (axes,) = canvas()
    table = pd.DataFrame(values)
    bins = np.histogram_bin_edges(table.stack().dropna(), 30).tolist()
    colour = look(xlabel).color
    alt = f"Histogram of {xlabel} over {len(table)} {unit}. "
    for place, (name, column) in enumerate(table.items()):
        named = table.shape[1] > 1
        axes.hist(
            column.dropna(),
            bins,
            facecolor=(colour, 0.15 if place else 0.85),
            edgecolor=INK if place else "white",
            hatch="///" if place else None,
            histtype="stepfilled" if place else "bar",
            label=name if named else None,
        )
        alt += f"{name if named else 'Values'}: {_range(column)}. "
    axes.set(xlabel=xlabel, ylabel=f"Number of {unit}")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return finish(figure, (alt + _mark(axes, lines, upright=True)).strip())


def bars(scores: Mapping[str, float], xlabel: str, lines: Marks = None) -> Picture:
    """A labelled bar for each score."""
    series = pd.Series(scores)
    figure, (axes,) = canvas(height=min(3.6, 1.1 + 0.45 * len(series)))
    colours = [look(f"{name} {xlabel}").color for name in series.index]
    drawn = axes.barh(series.index, series, color=colours, height=0.7)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    axes.bar_label(drawn, series.map(number), padding=5, bbox=backing)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel(xlabel)
    listed = "; ".join(f"{name}, {number(value)}" for name, value in series.items())
    return finish(figure, f"Bar chart of {xlabel}: {listed}. {_mark(axes, lines, upright=True)}")


def ranked(values: pd.Series, ylabel: str, lines: Marks = None, top: float = 0) -> Picture:
    """A bar for each training vintage, largest first."""
    figure, (axes,) = canvas()
    values = values.sort_values(ascending=False)
    axes.bar(values.index.astype(str), values, color=TRAINING.color)
    axes.tick_params(axis="x", rotation=90, labelsize=12)
    axes.margins(x=0.01)
    axes.set(xlabel="Vintage, from the largest miss to the smallest", ylabel=ylabel)
    axes.set_ylim(0, top or None)
    alt = (
        f"Bar chart of {ylabel} by vintage. {values.index[0]} is largest at "
        f"{number(values.iloc[0])}; the median is {number(values.median())}."
    )
    return finish(figure, f"{alt} {_mark(axes, lines)}")


def spreads(table: pd.DataFrame, xlabel: str, lines: Marks = None) -> Picture:
    """A row of dots for each column, with a tick at its mean."""
    figure, (axes,) = canvas(height=min(3.6, 1.8 + 0.6 * table.shape[1]))
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(table))
    for row, (_, values) in enumerate(table.items()):
        dots(axes, values, row + jitter, look(xlabel), s=42, alpha=0.8)
        axes.plot([values.mean()] * 2, [row - 0.38, row + 0.38], color=INK, zorder=4, label="mean")
    axes.set_yticks(range(table.shape[1]), table.columns)
    axes.invert_yaxis()
    axes.set(xlabel=xlabel, ylabel=table.columns.name)
    rows = ". ".join(f"{name}: {_range(values)}" for name, values in table.items())
    return finish(figure, f"Dot plot of {xlabel}. {rows}. {_mark(axes, lines, upright=True)}")


def versus(x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str) -> Picture:
    """One score against another, with the line where they are equal."""
    figure, (axes,) = canvas()
    x, y = np.asarray(x), np.asarray(y)
    dots(axes, x, y, look(ylabel), s=38, alpha=0.85)
    axes.axline((x.mean(), x.mean()), slope=1, color=INK, ls="--", lw=1.6, label="the two\nagree")
    axes.set(xlabel=xlabel, ylabel=ylabel.replace(" (", "\n("))
    alt = (
        f"Scatter plot of {ylabel} against {xlabel}. Their correlation is "
        f"{np.corrcoef(x, y)[0, 1]:.2f}, and {np.mean(y < x):.0%} of the points lie below the "
        "line of equality."
    )
    return finish(figure, alt)


def grid(table: pd.DataFrame) -> Picture:
    """Cross-validation MSE for each pair of settings, with the lowest boxed."""
    figure, (axes,) = canvas(height=3.2)
    shades = LinearSegmentedColormap.from_list("validation", ["white", VALIDATION.color])
    image = axes.imshow(table, cmap=shades, aspect="auto")
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        note(axes, number(value), column, row, up=0, va="center", fontsize=14)
    row, column = divmod(int(table.to_numpy().argmin()), table.shape[1])
    axes.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, fill=False, ec=INK, lw=2.5))
    axes.set_xticks(range(table.shape[1]), table.columns)
    axes.set_yticks(range(len(table)), table.index)
    axes.set(xlabel="k (neighbours averaged)", ylabel="Features")
    figure.colorbar(image, label="Cross-validation MSE\n(index points²)")
    alt = (
        f"Heat map of cross-validation MSE by features and k, {_range(table.stack())}. "
        f"The lowest is {table.index[row]} with k = {table.columns[column]}."
    )
    return finish(figure, alt)


def _range(values: pd.Series) -> str:
    return f"from {number(values.min())} to {number(values.max())}, mean {number(values.mean())}"


def _mark(axes: Axes, lines: Marks, upright: bool = False) -> str:
    """Draw reference lines, and describe them."""
    rule = axes.axvline if upright else axes.axhline
    for place, (name, value) in enumerate((lines or {}).items()):
        colour, text = (GREY, name) if "noise" in name else (INK, f"{name}: {number(value)}")
        rule(value, color=colour, linestyle=DASHES[(place + 1) % 4], linewidth=1.8, label=text)
    return " ".join(f"A line marks {name} at {number(at)}." for name, at in (lines or {}).items())
