# Model-written answers to `grouped_folds`. Each replaces the whole solution cell.
# ruff: noqa: E402, F811, F821

# %% right: plain Python, dealt in turn
import random


def grouped_folds(groups, n_folds, seed):
    names = sorted(set(groups))
    random.Random(seed).shuffle(names)
    fold_of = {name: place % n_folds for place, name in enumerate(names)}
    rows = [fold_of[label] for label in groups]
    return [
        ([i for i, f in enumerate(rows) if f != k], [i for i, f in enumerate(rows) if f == k])
        for k in range(n_folds)
    ]


# %% right: pandas, as a generator
def grouped_folds(groups, n_folds, seed):
    codes, names = pd.factorize(pd.Series(list(groups)))
    fold = (np.random.RandomState(seed).permutation(len(names)) % n_folds)[codes]
    for k in range(n_folds):
        yield np.where(fold != k)[0], np.where(fold == k)[0]


# %% right: positions gathered by group
def grouped_folds(groups, n_folds, seed):
    rows = {}
    for position, label in enumerate(groups):
        rows.setdefault(label, []).append(position)
    lists = list(rows.values())
    order = np.random.default_rng(seed).permutation(len(lists))
    vals = [[row for i in order[k::n_folds] for row in lists[i]] for k in range(n_folds)]
    return [(np.setdiff1d(np.arange(len(groups)), val), val) for val in vals]


# %% right: the global generator
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    np.random.seed(seed)
    order = np.random.permutation(np.unique(labels))
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% right: a sample of the distinct labels
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = pd.Series(labels).drop_duplicates().sample(frac=1, random_state=seed).tolist()
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: ordinary folds
# mistake: folds split a group
def grouped_folds(groups, n_folds, seed):
    order = np.random.default_rng(seed).permutation(len(groups))
    return [(np.setdiff1d(order, val), val) for val in np.array_split(order, n_folds)]


# %% wrong: returns the groups
# mistake: labels for positions
def grouped_folds(groups, n_folds, seed):
    order = np.random.default_rng(seed).permutation(np.unique(groups))
    return [(np.setdiff1d(order, val), val) for val in np.array_split(order, n_folds)]


# %% wrong: uses a Series' index
# mistake: labels for positions
def grouped_folds(groups, n_folds, seed):
    labels = pd.Series(groups)
    order = np.random.default_rng(seed).permutation(np.unique(labels))
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(labels.index[~rows], labels.index[rows]) for rows in held]


# %% wrong: val first
# mistake: roles swapped
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng(seed).permutation(np.unique(labels))
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(rows), np.flatnonzero(~rows)) for rows in held]


# %% wrong: drops the leftover groups
# mistake: rows left out
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng(seed).permutation(np.unique(labels))
    size = len(order) // n_folds
    held = [np.isin(labels, order[k * size : (k + 1) * size]) for k in range(n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: the last fold takes all the leftovers
# mistake: unbalanced folds
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng(seed).permutation(np.unique(labels))
    cuts = len(order) // n_folds * np.arange(1, n_folds)
    held = [np.isin(labels, part) for part in np.split(order, cuts)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: shuffles the labels with their repeats
# mistake: rows validated twice
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng(seed).permutation(labels)
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: no shuffle
# mistake: not shuffled
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.unique(labels)
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: a fixed seed
# mistake: seed ignored
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng(0).permutation(np.unique(labels))
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: no seed
# mistake: not repeatable
def grouped_folds(groups, n_folds, seed):
    labels = np.asarray(groups)
    order = np.random.default_rng().permutation(np.unique(labels))
    held = [np.isin(labels, part) for part in np.array_split(order, n_folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


# %% wrong: the library's splitter
# mistake: not from scratch
from sklearn.model_selection import GroupKFold


def grouped_folds(groups, n_folds, seed):
    return list(GroupKFold(n_folds, shuffle=True, random_state=seed).split(groups, groups=groups))
