# Model-written answers to `bootstrap_interval`. Each replaces the whole solution cell.
# ruff: noqa: E402, F811, F821

# %% right: a loop
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% right: plain Python
import random


def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    parts, rng, rmses = {}, random.Random(seed), []
    for residual, label in zip(residuals, groups, strict=True):
        parts.setdefault(label, []).append(residual**2)
    for _ in range(n_resamples):
        rows = [row for part in rng.choices(list(parts.values()), k=len(parts)) for row in part]
        rmses.append((sum(rows) / len(rows)) ** 0.5)
    rmses.sort()
    tail = int(n_resamples * (1 - level) / 2)
    return rmses[tail], rmses[-1 - tail]


# %% right: grouped totals in pandas
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    table = pd.Series(np.square(list(residuals))).groupby(list(groups)).agg(["sum", "size"])
    drawn = np.random.RandomState(seed).randint(len(table), size=(n_resamples, len(table)))
    totals, sizes = table.to_numpy()[drawn].sum(axis=1).T
    return tuple(np.percentile(np.sqrt(totals / sizes), [50 - 50 * level, 50 + 50 * level]))


# %% right: the root after the quantiles
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, mses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        mses.append(np.concatenate([parts[i] for i in drawn]).mean())
    return np.quantile(mses, [(1 - level) / 2, (1 + level) / 2], method="nearest") ** 0.5


# %% right: a generator for each resample
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rmses = []
    for number in range(n_resamples):
        drawn = np.random.default_rng([seed, number]).choice(len(parts), len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: single rows
# mistake: rows resampled
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = squares[: len(labels), None]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: without replacement
# mistake: resamples all alike
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.permutation(len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: seeded inside the loop
# mistake: resamples all alike
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rmses = []
    for _ in range(n_resamples):
        drawn = np.random.default_rng(seed).integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: each drawn group once
# mistake: repeats dropped
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in set(drawn)]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: no root
# mistake: missing root
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean())
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: the mean of the groups' RMSEs
# mistake: mean of roots
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.mean([parts[i].mean() ** 0.5 for i in drawn]))
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: the whole remainder at each end
# mistake: tails not halved
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [1 - level, level])


# %% wrong: percentiles of fractions
# mistake: fraction for percentile
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.percentile(rmses, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: always 90%
# mistake: one argument ignored
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(seed), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [0.05, 0.95])


# %% wrong: no seed
# mistake: not repeatable
def bootstrap_interval(residuals, groups, level, n_resamples, seed):
    squares, labels = np.asarray(residuals) ** 2, np.asarray(groups)
    parts = [squares[labels == label] for label in np.unique(labels)]
    rng, rmses = np.random.default_rng(), []
    for _ in range(n_resamples):
        drawn = rng.integers(len(parts), size=len(parts))
        rmses.append(np.concatenate([parts[i] for i in drawn]).mean() ** 0.5)
    return np.quantile(rmses, [(1 - level) / 2, (1 + level) / 2])
