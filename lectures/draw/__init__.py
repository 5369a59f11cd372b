"""The lectures' figures. The notebooks do the statistics and hand the results here to be drawn."""

from .charts import bars, curves, grid, histogram, ranked, spreads, versus
from .controls import live
from .simulation import along, bias_at, fit_and_error, fits, many_fits, panels, stacked
from .splitting import nested, splits
from .uncertainty import (
    coverage,
    gains,
    mixtures,
    one_standard_error,
    residuals_by_age,
    residuals_by_prediction,
)
from .wine import (
    borrowed,
    log_prices,
    neighbours,
    prediction_map,
    predictions,
    prices,
    residuals,
    scaling,
    steps,
    weather,
)

__all__ = [
    "along",
    "bars",
    "bias_at",
    "borrowed",
    "coverage",
    "curves",
    "fit_and_error",
    "fits",
    "gains",
    "grid",
    "histogram",
    "live",
    "log_prices",
    "many_fits",
    "mixtures",
    "neighbours",
    "nested",
    "one_standard_error",
    "panels",
    "prediction_map",
    "predictions",
    "prices",
    "ranked",
    "residuals",
    "residuals_by_age",
    "residuals_by_prediction",
    "scaling",
    "splits",
    "spreads",
    "stacked",
    "steps",
    "versus",
    "weather",
]
