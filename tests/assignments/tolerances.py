"""How often hw5's own tests pass sound methods and classic mistakes, over students' choices.

python tests/assignments/tolerances.py [TRIALS]

Each trial draws its seeds, numbers of folds and candidates afresh.
"""

import contextlib
import io
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
MODELS = """
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

def after_log_age(*steps):
    log_age = FunctionTransformer(lambda X: np.c_[X.to_numpy()[:, :-1], np.log(X["age"])])
    return make_pipeline(log_age, StandardScaler(), *steps)

STIFF = [Formula(True), after_log_age(PolynomialFeatures(), Ridge(3))]
FLEXIBLE = [
    DecisionTreeRegressor(random_state=SEED),
    after_log_age(KNeighborsRegressor(2)),
    ExtraTreesRegressor(8, random_state=SEED),
    RandomForestRegressor(8, random_state=SEED),
    GradientBoostingRegressor(n_estimators=25, max_depth=6, learning_rate=0.3, random_state=SEED),
]
"""
NESTED = """
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds({outer}, FOLDS, SEED):
        model = best_of(candidates, {choose_on}).fit(X.iloc[{fit_on}], y.iloc[{fit_on}])
        misses.extend(y.iloc[val] - model.predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5
"""
SOUND = {"outer": "labels", "choose_on": "X.iloc[train], y.iloc[train], labels[train]"}
SOUND |= {"fit_on": "train"}
SHUFFLED = SOUND | {"outer": "np.arange(len(y))"}
ALL_ROWS = SOUND | {"fit_on": ":"}
WINNERS = SOUND | {"choose_on": "X, y, labels"}
FORECAST = """
CANDIDATES = dict(enumerate(rng.sample({pool}, {size})))

def forecast(X, y, groups, X_new):
    return best_of(CANDIDATES, X, y, groups).fit(X, y).predict(X_new), {claim}
"""
CLAIM = {"pool": "STIFF + FLEXIBLE", "size": 1, "claim": "honest_rmse(CANDIDATES, X, y, groups)"}
ANY_MODELS = CLAIM | {"size": "rng.randint(1, 2)"}
GUESS = ANY_MODELS | {"claim": "(0.3 + SEED % 30 / 100) * y.std() if SEED % 2 else 7"}
RESEEDED = """
solution = bootstrap_interval
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    return solution(residuals, {groups}, {level}, n_resamples, SEED + seed)
"""
ROWS = "np.arange(len(groups))"
METHODS = {
    "bootstrap_interval-values": {
        "sound": RESEEDED.format(groups="groups", level="level"),
        "rows resampled": RESEEDED.format(groups=ROWS, level="level"),
        "tails not halved": RESEEDED.format(groups="groups", level="2 * level - 1"),
    },
    "honest_rmse-values": {
        "sound": NESTED.format(**SOUND),
        "training error": NESTED.format(**ALL_ROWS),
        "folds that split a group": NESTED.format(**SHUFFLED),
        "winner's score": NESTED.format(**WINNERS),
    },
    "forecast-claim": {
        "sound": NESTED.format(**SOUND) + FORECAST.format(**ANY_MODELS),
        "training error": NESTED.format(**ALL_ROWS) + FORECAST.format(**CLAIM),
        "folds that split a group": NESTED.format(**SHUFFLED) + FORECAST.format(**CLAIM),
        "a guess": FORECAST.format(**GUESS),
    },
}


def passes(cells, test, method, seed):
    rng = random.Random(seed)
    names = {"rng": rng, "SEED": rng.randrange(10**6), "FOLDS": rng.choice([2, 3, 4, 5, 5, 10])}
    for name in ("imports", "data", "grouped_folds", "helpers", "bootstrap_interval"):
        exec(cells[name], names)
    exec(MODELS + method, names)
    names["checks"]._references.clear()  # so that nothing stands in from an earlier trial
    names["checks"]._set_aside.clear()
    try:
        exec(re.split("### END HIDDEN", cells[test])[0], names)
    except AssertionError:
        return False
    return True


def pass_counts(trials, first_seed=0):
    source = ROOT / "source/hw5"
    cells = {cell.id: cell.source for cell in nbformat.read(source / "hw5.ipynb", 4).cells}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "staff/hw5", "staff")
        shutil.copy(source / "concrete-train.csv", folder)
        sys.path.append(str(source))
        for test, methods in METHODS.items():
            for label, method in methods.items():
                seeds = range(first_seed, first_seed + trials)
                with contextlib.redirect_stdout(io.StringIO()):
                    count = sum(passes(cells, test, method, seed) for seed in seeds)
                yield test, label, count


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    trials = int(sys.argv[1]) if sys.argv[1:] else 200
    for test, label, count in pass_counts(trials):
        print(f"{test}, {label}: {count} of {trials} pass", flush=True)
