# Model-written answers to `forecast`. Each replaces the whole solution cell.
# ruff: noqa: E402, F811, F821

# %% right: one formula, cross-validated
def forecast(X, y, groups, X_new):
    model = Formula(log_age=True)
    predicted = held_out_predictions(model, X, y, grouped_folds(groups, 5, 3))
    return model.fit(X, y).predict(X_new), np.mean((y - predicted) ** 2) ** 0.5


# %% right: a small forest
from sklearn.ensemble import ExtraTreesRegressor


def forecast(X, y, groups, X_new):
    model = ExtraTreesRegressor(4, random_state=0)
    predicted = held_out_predictions(model, X, y, grouped_folds(groups, 5, 3))
    return model.fit(X, y).predict(X_new), np.mean((y - predicted) ** 2) ** 0.5


# %% right: two formulas, nested
def forecast(X, y, groups, X_new):
    candidates = {"formula": Formula(log_age=True), "plain": Formula()}
    model = best_of(candidates, X, y, groups).fit(X, y)
    return model.predict(X_new), honest_rmse(candidates, X, y, groups)


# %% right: a feature of one's own, as a list and a rounded claim
def forecast(X, y, groups, X_new):
    X, X_new = (table.assign(water=table["water"] / table["cement"]) for table in (X, X_new))
    claim = honest_rmse({"formula": Formula(log_age=True)}, X, y, groups)
    return [list(Formula(log_age=True).fit(X, y).predict(X_new)), round(claim, 1)]


# %% right: a cautious claim: the top of an interval
def forecast(X, y, groups, X_new):
    model = Formula(log_age=True)
    predicted = held_out_predictions(model, X, y, grouped_folds(groups, 5, 3))
    _, high = bootstrap_interval(y - predicted, groups, 0.8, 50, 0)
    return model.fit(X, y).predict(X_new), high


# %% wrong: a forest's training error
# mistake: training error reported


from sklearn.ensemble import ExtraTreesRegressor


def forecast(X, y, groups, X_new):
    model = ExtraTreesRegressor(4, random_state=0).fit(X, y)
    return model.predict(X_new), np.mean((y - model.predict(X)) ** 2) ** 0.5


# %% wrong: a forest on shuffled folds
# mistake: groups ignored


from sklearn.ensemble import ExtraTreesRegressor


def forecast(X, y, groups, X_new):
    model = ExtraTreesRegressor(4, random_state=0)
    predicted = held_out_predictions(model, X, y, grouped_folds(X.index, 5, 3))
    return model.fit(X, y).predict(X_new), np.mean((y - predicted) ** 2) ** 0.5


# %% wrong: a good guess
# mistake: claim not computed
def forecast(X, y, groups, X_new):
    return Formula(log_age=True).fit(X, y).predict(X_new), 7.4


# %% wrong: the notebook's table for the claim
# mistake: claim not computed
def forecast(X, y, groups, X_new):
    model = Formula(log_age=True)
    claim = honest_rmse({"formula": model}, X_concrete, y_concrete, mixtures)
    return model.fit(X, y).predict(X_new), claim


# %% wrong: an MSE
# mistake: missing root
def forecast(X, y, groups, X_new):
    model = Formula(log_age=True)
    predicted = held_out_predictions(model, X, y, grouped_folds(groups, 5, 3))
    return model.fit(X, y).predict(X_new), np.mean((y - predicted) ** 2)


# %% wrong: a weak model, honestly described
# mistake: weak model
def forecast(X, y, groups, X_new):
    model = Formula()
    predicted = held_out_predictions(model, X, y, grouped_folds(groups, 5, 3))
    return model.fit(X, y).predict(X_new), np.mean((y - predicted) ** 2) ** 0.5


# %% wrong: the claim first
# mistake: number for a sequence
def forecast(X, y, groups, X_new):
    return 7.0, Formula(log_age=True).fit(X, y).predict(X_new)


# %% wrong: no claim
# mistake: wrong parts
def forecast(X, y, groups, X_new):
    return Formula(log_age=True).fit(X, y).predict(X_new)


# %% wrong: the spread of the labels
def forecast(X, y, groups, X_new):
    return Formula(log_age=True).fit(X, y).predict(X_new), y.std()


# %% wrong: a formula's training error, which is nearly right
# mistake: training error reported
def forecast(X, y, groups, X_new):
    model = Formula(log_age=True).fit(X, y)
    return model.predict(X_new), np.mean((y - model.predict(X)) ** 2) ** 0.5


# %% wrong: a share of the labels' spread
# mistake: groups ignored
def forecast(X, y, groups, X_new):
    return Formula(log_age=True).fit(X, y).predict(X_new), 0.57 * y.std()
