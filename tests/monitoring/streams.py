"""Made-up years of decisions, for the tests and the benchmark."""

import numpy as np

MONDAY = np.datetime64("2024-01-01")
WEEKS, MID_YEAR = 52, 26
GROUPS = np.array(["A", "B", "C"])
BASIC = {"time": "date", "every": "week", "groups": "group", "approved": "approved"}
EVERYTHING = BASIC | {"score": "score", "outcome": "repaid", "features": ["income", "region"], "appealed": "appealed"}


def week(number):
    return (MONDAY + np.timedelta64(number, "W")).item()


def counted_year(seed, rate=0.5, drop=0.0, size=500, weeks=WEEKS):
    """Two rows for each week and group, with a column of counts. B's rate drops in mid-year."""
    rates = np.full((weeks, 3), rate)
    rates[MID_YEAR:, 1] -= drop
    approved = np.random.default_rng(seed).binomial(size, rates)
    number, group, decision = np.indices((weeks, 3, 2)).reshape(3, -1)
    people = np.stack([size - approved, approved], axis=-1).ravel()
    return {"date": MONDAY + 7 * number, "group": GROUPS[group], "approved": decision, "n": people}


def uneven_year(seed, step=0):
    """The groups have different rates, and 400 to 600 people a week. From mid-year B has ``step`` more."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(400, 600, (WEEKS, 3))
    sizes[MID_YEAR:, 1] += step
    approved = rng.binomial(sizes, [0.7, 0.5, 0.3])
    return counted_year(seed) | {"n": np.stack([sizes - approved, approved], axis=-1).ravel()}


def swinging_year(seed, spread=0.5, size=500):
    """Groups and sexes have different, steady rates, and each one's volume swings by ``spread`` in its logarithm."""
    rng = np.random.default_rng(seed)
    sizes = (size * rng.lognormal(0, spread, (WEEKS, 3, 2)) * [[1], [0.5], [0.1]]).astype(int)
    approved = rng.binomial(sizes, [[0.8, 0.6], [0.5, 0.4], [0.3, 0.1]])
    number, group, sex, decision = np.indices((WEEKS, 3, 2, 2)).reshape(4, -1)
    people = np.stack([sizes - approved, approved], axis=-1).ravel()
    return {"date": MONDAY + 7 * number, "group": GROUPS[group], "sex": sex, "approved": decision, "n": people}


def people_year(seed, rate=0.5, drop=0.0, size=500, defaults=0.0):
    """A row for each person, on any day of the week. From mid-year, B is approved less by ``drop``, and repays less
    by ``defaults``. A default is known after about two weeks, a repayment after about ten, and a tenth never."""
    rng = np.random.default_rng(seed)
    number, group, _ = np.indices((WEEKS, 3, size)).reshape(3, -1)
    n, later = len(number), (number >= MID_YEAR) & (group == 1)
    date, score = MONDAY + 7 * number + rng.integers(7, size=n), rng.random(n)
    repaid = rng.random(n) < 0.4 + 0.5 * score - defaults * later
    wait = np.where(rng.random(n) < 0.1, 9999, rng.gamma(4, np.where(repaid, 70, 14) / 4).astype(int))
    return {
        "date": date,
        "group": GROUPS[group],
        "score": score,
        "approved": score > 1 - rate + drop * later,
        "repaid": repaid.astype(float),
        "known_on": date + wait,
        "income": rng.lognormal(10 + 0.2 * group).round(),
        "region": rng.choice(["north", "south", "east"], n, p=[0.6, 0.35, 0.05]),
        "appealed": rng.random(n) < 0.02,
    }


def exported(year, day):
    """The table as it stood at the end of a day: no later decisions, and no later outcomes."""
    day = np.datetime64(day)
    table = {name: values[year["date"] <= day] for name, values in year.items()}
    if "known_on" in table:
        known = table["known_on"] <= day
        table["repaid"] = np.where(known, table["repaid"], np.nan)
        table["known_on"] = np.where(known, table["known_on"], np.datetime64("NaT", "D"))
    return table
