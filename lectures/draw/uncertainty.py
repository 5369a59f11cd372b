"""Pictures of how sure a score is, and of what it hides."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .splitting import Split
from .style import (
    GREY,
    INK,
    MODEL,
    PALE,
    TEST,
    TRAINING,
    VALIDATION,
    Look,
    Picture,
    canvas,
    dots,
    finish,
    number,
)

PREDICTED = "Predicted strength (MPa)"
RESIDUAL = "Out-of-fold residual (MPa)"


def gains(gain: pd.Series, winner: str, loser: str) -> Picture:
    """A bar for each vintage's paired difference. Positive ones favour `winner`."""
    figure, (axes,) = canvas()
    gain = gain.sort_values(ascending=False)
    won, lost = gain[gain > 0], gain[gain <= 0]
    axes.bar(won.index.astype(str), won, color=VALIDATION.color, label=f"{winner}\nis closer")
    axes.bar(lost.index.astype(str), lost, color=GREY, hatch="///", label=f"{loser}\nis closer")
    axes.axhline(0, color=INK, lw=1)
    axes.axhline(gain.mean(), color=INK, ls="--", lw=1.8, label=f"mean: {number(gain.mean())}")
    axes.tick_params(axis="x", rotation=90, labelsize=12)
    axes.margins(x=0.01)
    axes.set(xlabel="Vintage, from the largest gain to the smallest", ylabel="Gain (index points²)")
    alt = (
        f"Bar chart of the gain by vintage. The {winner} model is closer on {len(won)} and the "
        f"{loser} model on {len(lost)}. Gains run from {number(gain.iloc[0])} in {gain.index[0]} "
        f"to {number(gain.iloc[-1])} in {gain.index[-1]}, with a mean of {number(gain.mean())}."
    )
    return finish(figure, alt)


def mixtures(table: pd.DataFrame, rounds: Mapping[str, Split], count: int = 16) -> Picture:
    """One round of each named kind of folds, for the first `count` mixtures with five rows."""
    figure, row = canvas(len(rounds), height=3.3, sharey=True)
    table = table.reset_index(drop=True)
    five = table[table.groupby("mixture")["mixture"].transform("size") == 5]
    shown = five[five["mixture"].isin(five["mixture"].unique()[:count])]
    place = shown["mixture"].rank(method="dense")
    extent = shown["strength"].groupby(place).agg(["min", "max"])
    alt = f"The strengths of {len(extent)} mixtures, each a column of five rows, in one round."
    for axes, (name, (_, validation)) in zip(row, rounds.items(), strict=True):
        held = pd.Series(shown.index.isin(validation), shown.index)
        divided = int((held.groupby(place).nunique() == 2).sum())
        axes.vlines(extent.index, extent["min"], extent["max"], PALE, linewidth=3)
        dots(axes, place[~held], shown["strength"][~held], TRAINING, s=50, label="training")
        dots(axes, place[held], shown["strength"][held], VALIDATION, label="validation")
        title = f"{name}: {divided} of {len(extent)} are split"
        axes.set(title=title, xlabel="One column for each mixture", xticks=[])
        alt += f" {title} between training and validation."
    row[0].set(ylabel="Strength (MPa)", ylim=(0, None))
    return finish(figure, alt)


def one_standard_error(scores: pd.DataFrame, best: int, choice: int) -> Picture:
    """The mean of each column of fold MSEs, and the limit that the `best` column sets."""
    figure, (axes,) = canvas(height=2.9)
    means, margin = scores.mean(), scores[best].sem()
    limit = means[best] + margin
    axes.plot(means, color=VALIDATION.color, marker=VALIDATION.marker, markersize=5.5)
    axes.errorbar(best, means[best], margin, color=INK, capsize=5, lw=1.6)
    axes.axhline(limit, color=INK, ls="--", lw=1.6, label="lowest + one\nstandard error")
    for depth, marker, size, name in ((best, "o", 15, "lowest"), (choice, "s", 18, "the rule")):
        text = f"{name}: depth {depth}"
        axes.plot(depth, means[depth], marker, ms=size, mfc="none", mec=INK, mew=1.8, label=text)
    axes.set(
        xlabel="Depth of the tree        more flexible →",
        ylabel="Cross-validation\nMSE (MPa²)",
        xticks=means.index,
    )
    axes.margins(y=0.12)
    alt = (
        f"Line chart of cross-validation MSE against the depth of a tree, starting at "
        f"{number(means.iloc[0])}. It is lowest, {number(means[best])}, at depth {best}, with a "
        f"standard error of {number(margin)}. The first depth under the limit of {number(limit)} "
        f"is {choice}, which scores {number(means[choice])}."
    )
    return finish(figure, alt)


def residuals_by_prediction(predicted: pd.Series, residuals: pd.Series) -> Picture:
    """Out-of-fold residuals against the predictions that they belong to."""
    figure, (axes,) = canvas()
    _cloud(axes, predicted, residuals)
    axes.set(xlabel=PREDICTED, ylabel=RESIDUAL)
    spread = residuals.groupby(pd.qcut(predicted, 3)).std()
    alt = (
        f"Scatter plot of {len(residuals)} residuals against predicted strength. Their standard "
        f"deviation is {number(spread.iloc[0])} MPa in the lowest third of the predictions and "
        f"{number(spread.iloc[-1])} in the highest."
    )
    return finish(figure, alt)


def residuals_by_age(age: pd.Series, residuals: pd.DataFrame, fewest: int = 10) -> Picture:
    """A panel for each model, with the mean at every age that has at least `fewest` rows."""
    figure, row = canvas(residuals.shape[1], sharey=True)
    alt = "Scatter plots of residuals against age, with a line through the mean at each age."
    ticks = [1, 3, 7, 28, 90, 365]
    for axes, (name, values) in zip(row, residuals.items(), strict=True):
        by_age = values.groupby(age)
        means = by_age.mean()[by_age.size() >= fewest]
        _cloud(axes, age, values)
        axes.plot(means, color=INK, marker="o", markersize=5, zorder=5, label="mean")
        axes.set(title=str(name).capitalize(), xscale="log", xlabel="Age (days, log scale)")
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
        alt += (
            f" For {name}, the mean runs from {number(means.min())} MPa at {means.idxmin()} days "
            f"to {number(means.max())} at {means.idxmax()} days, and ends at "
            f"{number(means.iloc[-1])} at {means.index[-1]} days."
        )
    row[0].set_ylabel(RESIDUAL)
    return finish(figure, alt)


def coverage(predicted: ArrayLike, actual: ArrayLike, margin: float) -> Picture:
    """Test rows inside and outside the band of predictions plus or minus `margin`."""
    figure, (axes,) = canvas(height=3.1)
    predicted = np.asarray(predicted)
    misses = np.asarray(actual) - predicted
    inside = np.abs(misses) <= margin
    axes.axhspan(-margin, margin, color=MODEL.color, alpha=0.18, lw=0, label=f"± {margin:.1f} MPa")
    dots(axes, predicted[inside], misses[inside], TEST, s=34, label="inside")
    dots(axes, predicted[~inside], misses[~inside], Look(INK, "X"), s=60, label="outside")
    title = f"{inside.mean():.0%} of {len(inside)} test rows are inside"
    axes.set(title=title, xlabel=PREDICTED, ylabel="Test residual (MPa)")
    alt = f"Scatter plot of test residuals against predictions. {title} ± {margin:.1f} MPa."
    return finish(figure, alt)


def _cloud(axes: Axes, x: pd.Series, residuals: pd.Series) -> None:
    dots(axes, x, residuals, VALIDATION, s=22, alpha=0.7, linewidths=0.3)
    axes.axhline(0, color=INK, ls="--", lw=1.4, zorder=4)
