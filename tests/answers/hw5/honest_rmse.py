# Model-written answers to `honest_rmse`. Each replaces the whole solution cell.
# ruff: noqa: E402, F811, F821

# %% right: three outer folds
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% right: the library's folds
from sklearn.model_selection import GroupKFold


def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in GroupKFold(4).split(X, y, labels):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% right: two halves, twice
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in [*grouped_folds(labels, 2, 5), *grouped_folds(labels, 2, 6)]:
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% right: the mean of the folds' MSEs
def honest_rmse(candidates, X, y, groups):
    labels, mses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        predicted = model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val])
        mses.append(np.mean((y.iloc[val] - predicted) ** 2))
    return np.mean(mses) ** 0.5


# %% right: the recipe as a model
def honest_rmse(candidates, X, y, groups):
    class Recipe(BaseEstimator):
        def fit(self, X, y):
            self.model_ = best_of(candidates, X, y, np.asarray(groups)[X.index]).fit(X, y)
            return self

        def predict(self, X):
            return self.model_.predict(X)

    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    predicted = held_out_predictions(Recipe(), X, y, grouped_folds(groups, 4, 2))
    return float(np.sqrt(((y - predicted) ** 2).mean()))


# %% wrong: the winner's training error
# mistake: training error reported
def honest_rmse(candidates, X, y, groups):
    model = best_of(candidates, X, y, groups).fit(X, y)
    return np.mean((y - model.predict(X)) ** 2) ** 0.5


# %% wrong: the lowest cross-validated error
# mistake: winner's score reported
def honest_rmse(candidates, X, y, groups):
    folds = list(grouped_folds(groups, 5, 0))
    predictions = [held_out_predictions(model, X, y, folds) for model in candidates.values()]
    return min(np.mean((y - predicted) ** 2) for predicted in predictions) ** 0.5


# %% wrong: chooses on all rows, then scores on new folds
# mistake: winner's score reported
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X, y, labels)
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% wrong: shuffled outer folds
# mistake: folds split a group
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(np.arange(len(y)), 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% wrong: the winner is refitted on all rows
# mistake: training error reported
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X, y).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% wrong: shuffled inner folds
# mistake: winner not used
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], train)
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% wrong: always the first candidate
# mistake: winner not used
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = next(iter(candidates.values()))
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5


# %% wrong: no root
# mistake: missing root
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses))


# %% wrong: the mean miss
# mistake: MAE for RMSE
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.abs(misses))


# %% wrong: a guess
# mistake: arguments ignored
def honest_rmse(candidates, X, y, groups):
    return 2.0


# %% wrong: one split
# mistake: groups never validated
def honest_rmse(candidates, X, y, groups):
    train, val = list(grouped_folds(groups, 4, 0))[1]
    model = best_of(candidates, X.iloc[train], y.iloc[train], np.asarray(groups)[train])
    predicted = model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val])
    return np.mean((y.iloc[val] - predicted) ** 2) ** 0.5


# %% wrong: the mean of the folds' RMSEs
# mistake: mean of roots
def honest_rmse(candidates, X, y, groups):
    labels, rmses = np.asarray(groups), []
    for train, val in grouped_folds(labels, 3, 1):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        predicted = model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val])
        rmses.append(np.mean((y.iloc[val] - predicted) ** 2) ** 0.5)
    return np.mean(rmses)


# %% wrong: fits on the small part
# mistake: roles swapped
def honest_rmse(candidates, X, y, groups):
    labels, misses = np.asarray(groups), []
    for val, train in grouped_folds(labels, 4, 0):
        model = best_of(candidates, X.iloc[train], y.iloc[train], labels[train])
        misses.extend(y.iloc[val] - model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[val]))
    return np.mean(np.square(misses)) ** 0.5
