# Model-written answers to `paired_comparison`. Each replaces the whole solution cell.
# ruff: noqa: F811, F821

# %% right: the statistics module
import statistics


def paired_comparison(y_true, first, second):
    gains = [
        float((y - a) ** 2 - (y - b) ** 2) for y, a, b in zip(y_true, first, second, strict=True)
    ]
    error = statistics.stdev(gains) / len(gains) ** 0.5
    return statistics.fmean(gains), error, len([gain for gain in gains if gain > 0])


# %% right: pandas's own standard error
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = pd.Series((y_true - first) ** 2 - (y_true - second) ** 2)
    return gains.mean(), gains.sem(), (gains > 0).sum()


# %% right: a difference of squares
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (second - first) * (2 * y_true - first - second)
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains > 0).sum()


# %% right: the formula written out, in a list
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    n, mean = len(gains), gains.mean()
    return [mean, np.sqrt(np.sum((gains - mean) ** 2) / (n * (n - 1))), np.count_nonzero(gains > 0)]


# %% right: from the two variances and their covariance
def paired_comparison(y_true, first, second):
    a, b = (np.square(np.array(y_true) - np.array(each)) for each in (first, second))
    (var_a, both), (_, var_b) = np.cov(a, b)
    return a.mean() - b.mean(), np.sqrt((var_a + var_b - 2 * both) / len(a)), int(sum(b < a))


# %% wrong: the other way round
# mistake: models swapped
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - second) ** 2 - (y_true - first) ** 2
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains > 0).sum()


# %% wrong: sizes of misses
# mistake: absolute errors
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = abs(y_true - first) - abs(y_true - second)
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains > 0).sum()


# %% wrong: two samples
# mistake: not paired
def paired_comparison(y_true, first, second):
    a, b = (np.square(np.array(y_true) - np.array(each)) for each in (first, second))
    return a.mean() - b.mean(), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a)), sum(b < a)


# %% wrong: no division
# mistake: standard deviation for standard error
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std(ddof=1), (gains > 0).sum()


# %% wrong: NumPy's default
# mistake: divided by n
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std() / len(gains) ** 0.5, (gains > 0).sum()


# %% wrong: over n
# mistake: missing root
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std(ddof=1) / len(gains), (gains > 0).sum()


# %% wrong: ties win
# mistake: ties counted
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains >= 0).sum()


# %% wrong: a share
# mistake: share for count
def paired_comparison(y_true, first, second):
    y_true, first, second = map(np.asarray, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains > 0).mean()


# %% wrong: Series left as they are
# mistake: aligned by label
def paired_comparison(y_true, first, second):
    y_true, first, second = map(pd.Series, (y_true, first, second))
    gains = (y_true - first) ** 2 - (y_true - second) ** 2
    return gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5, (gains > 0).sum()
