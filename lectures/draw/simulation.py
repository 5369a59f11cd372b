"""Pictures of fits to simulated data, where the true function is known."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .charts import plot_curves
from .style import (
    BIAS,
    GREY,
    INK,
    MODEL,
    SIMULATED_MSE,
    TEST,
    TRAINING,
    Picture,
    canvas,
    dots,
    finish,
    label,
    look,
)

type Floats = NDArray[np.float64]
type Truth = Callable[[Floats], Floats]

LINE = np.linspace(0, 10, 300)
SHOWN = 25


def fits(truth: Truth, x: Floats, y: Floats, models: Mapping[str, Any] | None = None) -> Picture:
    """A training set and the truth behind it, in a panel for each named, fitted model."""
    models = models or {"": None}
    figure, row = canvas(len(models), height=3.9, sharey=True)
    alt = f"{len(x)} training points scattered about the true curve."
    for axes, (name, model) in zip(row, models.items(), strict=True):
        alt += _fit(axes, truth, x, y, model, name)
        axes.label_outer()
    return finish(figure, alt, legend_above=True)


def fit_and_error(truth: Truth, x: Floats, y: Floats, model: Any, errors: pd.DataFrame) -> Picture:
    """One fitted spline, beside its place on the error curves."""
    figure, (left, right) = canvas(2)
    alt = _fit(left, truth, x, y, model, f"{model.df} degrees of freedom")
    alt += " Right: " + plot_curves(right, errors, ["test MSE"], {"noise floor": 1})
    right.axvline(model.df, color=MODEL.color)
    right.set_ylabel("MSE (y units²)")
    return finish(figure, f"Left:{alt}", legend_above=True)


def many_fits(
    truth: Truth, grid: Floats, predictions: Mapping[str, Floats], at: float | None = None
) -> Picture:
    """The first few rows of each named array of predictions, one curve a row."""
    figure, row = canvas(len(predictions), height=3.8, sharey=True)
    alt = "Curves fitted to different training sets, drawn over the truth."
    for axes, (name, curves) in zip(row, predictions.items(), strict=True):
        axes.plot(grid, curves[:SHOWN].T, color=MODEL.color, lw=1.2, alpha=0.45)
        axes.plot([], [], color=MODEL.color, lw=1.2, label="one fit for each training set")
        _truth(axes, truth, name)
        if at is not None:
            axes.axvline(at, color=GREY, ls=":", label=f"x = {at:g}")
        axes.label_outer()
        alt += f" {name}: they stray about {curves.std(axis=0).mean():.2f} from their average."
    return finish(figure, alt, legend_above=True)


def along(grid: Floats, values: Mapping[str, Floats], name: str) -> Picture:
    """A quantity such as the variance at each x, with a line for each named model."""
    figure, (axes,) = canvas()
    alt = f"Line chart of {name.lower()} against x."
    for (model, heights), dashes in zip(values.items(), (":", "--", "-"), strict=False):
        axes.plot(grid, heights, color=look(name).color, ls=dashes, label=model)
        alt += f" {model}: {np.median(heights):.2f} typically, and {heights.max():.2f} at most."
    axes.set(xlabel="x (arbitrary units)", ylabel=f"{name} (y units², log scale)", yscale="log")
    axes.yaxis.set_major_formatter("{x:g}")
    return finish(figure, alt)


def bias_at(truth: Truth, grid: Floats, predictions: Mapping[str, Floats]) -> Picture:
    """The average fit against the truth, with the gap between them and the fits' spread."""
    figure, row = canvas(len(predictions), height=3.8, sharey=True)
    alt = "The average fit against the truth, with the gap hatched."
    for axes, (name, curves) in zip(row, predictions.items(), strict=True):
        mean, spread, true = curves.mean(axis=0), curves.std(axis=0), truth(grid)
        _truth(axes, truth, name)
        axes.plot(grid, mean, color=MODEL.color, ls="--", zorder=5, label="average fit")
        band = "± 2 standard deviations"
        axes.fill_between(
            grid, mean - 2 * spread, mean + 2 * spread, fc=(MODEL.color, 0.22), label=band
        )
        axes.fill_between(grid, mean, true, fc="none", ec=BIAS.color, hatch="|||", label="bias")
        axes.label_outer()
        alt += (
            f" {name}: the gap reaches {np.abs(mean - true).max():.2f}, and the fits' standard "
            f"deviation averages {spread.mean():.2f}."
        )
    return finish(figure, alt, legend_above=True)


def stacked(parts: pd.DataFrame, measured: pd.Series) -> Picture:
    """The parts of the error piled up for each df, with the separately measured test MSE."""
    figure, (axes,) = canvas()
    places, top = parts.index.astype(str), np.zeros(len(parts))
    for name, hatch in (("noise", ""), ("squared bias", "///"), ("variance", "")):
        colour = (look(name).color, 0.3 if name == "noise" else 1)
        axes.bar(places, parts[name], bottom=top, fc=colour, ec="white", hatch=hatch, label=name)
        top = top + parts[name].to_numpy()
    dots(axes, places, measured, TEST, s=130, linewidths=1.2, label="measured\ntest MSE")
    axes.set(xlabel=label("df"), ylabel=SIMULATED_MSE)
    alt = (
        "Stacked bars of noise, squared bias and variance for each flexibility. The measured test "
        f"MSE is never more than {np.abs(top - measured).max():.2f} from the top of its bar."
    )
    return finish(figure, alt)


def panels(tables: Mapping[str, pd.DataFrame], best: tuple[str, ...] = ("test MSE",)) -> Picture:
    """Error curves side by side, with the noise floor and the lowest test MSE marked."""
    figure, row = canvas(len(tables), height=3.8)
    alt = "Line charts of error against degrees of freedom."
    for axes, (name, table) in zip(row, tables.items(), strict=True):
        alt += f" Panel {name}. {plot_curves(axes, table, best, {'noise floor': 1})}"
        lowest = table[best[0]].idxmin()
        axes.axvline(lowest, color=GREY, ls=":", lw=1.5)
        axes.set(title=f"{name}: best df {lowest}", xlabel="Degrees of freedom", ylabel="")
        axes.title.set_fontsize(13)
    row[0].set_ylabel(SIMULATED_MSE)
    return finish(figure, alt, legend_above=True)


def _truth(axes: Axes, truth: Truth, title: str) -> None:
    true = truth(LINE)
    axes.plot(LINE, true, color=INK, lw=2, zorder=4, label="truth")
    axes.set(title=title, xlabel="x (arbitrary units)", ylabel="y (arbitrary units)")
    # Fixed limits keep the picture steady while a slider moves.
    axes.set(xlim=(0, 10), ylim=(true.min() - 3, true.max() + 2.5))


def _fit(axes: Axes, truth: Truth, x: Floats, y: Floats, model: Any, title: str) -> str:
    dots(axes, x, y, TRAINING, s=36, alpha=0.9, label="training set")
    _truth(axes, truth, title)
    if model is None:
        return ""
    fitted = model.predict(LINE)
    axes.plot(LINE, fitted, color=MODEL.color, lw=3, zorder=5, label="fit")
    return (
        f" {title}: the fit strays up to {np.abs(fitted - truth(LINE)).max():.1f} from the truth."
    )
