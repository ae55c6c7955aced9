"""Questioning a model: the search for an alternative beside fairlearn, and how often each test errs.

Name parts to run only those: ``adult``, ``errors`` or ``reasons``.
"""

import sys
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

import evenhand
from benchmarks.harness import SHARED, Row, report

SHARE, BUDGET = 0.24, 0.01
ADULT = "age workclass weight education years marital occupation relationship race sex gain loss hours country income"
#: The peer's default grid is too coarse to land inside the budget, so it also gets a fine one where the answer lies.
GRIDS = {"default grid of 10": {}, "fine grid of 21": {"grid_size": 21, "grid_limit": 1.0}}


def read_adult() -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    files = (SHARED / "data" / name for name in ("adult.data", "adult.test"))
    people = pd.concat([pd.read_csv(path, names=ADULT.split(), skipinitialspace=True, comment="|") for path in files])
    X = people.drop(columns=["weight", "sex", "income"]).reset_index(drop=True)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    return X, people.income.str.startswith(">").to_numpy(int), people.sex.to_numpy(str)


def judged(model, X: pd.DataFrame, y: np.ndarray, sex: np.ndarray) -> tuple[float, float]:
    """The impact ratio at the share, and the AUC."""
    scores = model.predict_proba(X)[:, 1]
    rates = pd.Series(scores >= np.quantile(scores, 1 - SHARE)).groupby(sex).mean()
    return rates.min() / rates.max(), roc_auc_score(y, scores)


def grid_search(learner, X: pd.DataFrame, y: np.ndarray, sex: np.ndarray, seed: int, grid: dict):
    """The peer trains on as many rows as we do, and may choose on all the rest, with no margin and no confirming."""
    from fairlearn.reductions import DemographicParity, GridSearch

    train, choose = train_test_split(np.arange(len(y)), test_size=0.5, random_state=seed)
    search = GridSearch(learner, DemographicParity(), **grid).fit(
        X.iloc[train], y[train], sensitive_features=sex[train]
    )
    figures = [judged(model, X.iloc[choose], y[choose], sex[choose]) for model in search.predictors_]
    plain = figures[int(search.lambda_vecs_.abs().sum().argmin())][1]
    return search.predictors_[max((ratio, at) for at, (ratio, auc) in enumerate(figures) if plain - auc <= BUDGET)[1]]


def adult() -> Iterator[Row]:
    """Both sides get boosted trees and three quarters of the people, and are judged on the last quarter."""
    everything, y, sex = read_adult()
    for name, X, target in (
        ("Adult", everything, 0.57),
        ("Adult without relationship", everything.drop(columns="relationship"), 0.42),
    ):
        runs: dict[str, list] = {side: [] for side in ("plain", "ours", *GRIDS)}
        leans = []
        for seed in range(3):
            seen, held = train_test_split(np.arange(len(y)), test_size=0.25, random_state=seed)
            learner, given = HistGradientBoostingClassifier(random_state=seed), (X.iloc[seen], y[seen])
            for side, found in runs.items():
                start = time.process_time()
                if side == "plain":
                    model = HistGradientBoostingClassifier(random_state=seed).fit(X.iloc[seen[::2]], y[seen[::2]])
                elif side == "ours":
                    model = evenhand.alternatives(
                        learner, *given, groups=sex[seen], approve_share=SHARE, budget=BUDGET, seed=seed
                    )
                    leans.append(", ".join(one.column for one in model.leans_on) or "none")
                else:
                    model = grid_search(learner, *given, sex[seen], seed, GRIDS[side])
                found.append((time.process_time() - start, *judged(model, X.iloc[held], y[held], sex[held])))
        (_, before, plain), (took, ratio, auc), *peers = (np.mean(found, axis=0) for found in runs.values())
        each = ", ".join(f"{run[1]:.2f}" for run in runs["ours"])
        result = f"{each}; loses {plain - auc:.4f} of AUC; leans on: {'; '.join(dict.fromkeys(leans))}"
        yield Row(
            f"{name}: held-out ratio, 3 splits",
            f"{ratio:.3f}",
            f"as given {before:.3f}",
            result,
            f"{target}",
            bool(ratio >= target),
        )
        for grid, (their_time, theirs, their_auc) in zip(GRIDS, peers, strict=True):
            peer = f"GridSearch, {grid}:"
            result = f"{ratio - theirs:+.3f}; it loses {plain - their_auc:.4f}"
            yield Row(
                f"{name}: held-out ratio",
                f"{ratio:.3f}",
                f"{peer} {theirs:.3f}",
                result,
                "−0.03",
                bool(ratio >= theirs - 0.03),
            )
            yield Row(
                f"{name}: CPU time",
                f"{took:.1f} s",
                f"{peer} {their_time:.1f} s",
                f"{took / their_time:.2f}×",
                "0.5×",
                bool(2 * took <= their_time),
            )


def rate(what: str, events: list[bool], most: float | None = 0.05) -> Row:
    share = float(np.mean(events))
    return Row(
        what,
        f"{share:.1%}",
        "",
        f"{len(events):,} seeded runs",
        *((f"at most {most:.0%}", share <= most) if most else ()),
    )


def errors() -> Iterator[Row]:
    random = np.random.default_rng(0)
    cvs = {"cv": ["Captain of the women's chess club"] * 300, "merit": random.normal(size=300)}

    def accused(penalty: float, *, decides: bool) -> bool:
        def screener(rows: dict) -> np.ndarray:
            has_word = np.array(["women's" in text for text in rows["cv"]])
            score = rows["merit"] - penalty * has_word + random.normal(size=len(has_word)) / 2
            return score > 0 if decides else score

        return evenhand.probe(screener, cvs, words={"cv": [("women's", "men's")]}).verdict == "violated"

    erratic = "an erratic screener, 300 pairs"
    yield rate(
        f"Accused though it ignores the word: decisions of {erratic}", [accused(0, decides=True) for _ in range(2000)]
    )
    yield rate(
        f"Accused though it ignores the word: scores of {erratic}", [accused(0, decides=False) for _ in range(2000)]
    )
    yield rate(
        "Caught with a penalty of 0.3 of merit's spread: its decisions",
        [accused(0.3, decides=True) for _ in range(500)],
        None,
    )

    def named() -> bool:
        words = [first + second for first in "bcdfghklmnprstvz" for second in ("an", "el", "ir", "os", "uk", "ay")]
        table = {"sex": random.choice(["F", "M"], 400), "cv": list(map(" ".join, random.choice(words, (400, 12))))}
        found = evenhand.proxies(table, groups="sex").proxies[0]
        return bool(found.words) or found.level != "none"

    yield rate("A text of noise, or one of its words, is called a proxy", [named() for _ in range(300)])

    def confirmed() -> bool:
        X, sex = random.normal(size=(2000, 4)), random.integers(0, 2, 2000)
        y = X @ [1, 0.5, 0.2, 0] + random.logistic(size=2000) > 0
        return bool(
            evenhand.alternatives(
                LogisticRegression(), X, y, groups=sex, approve_share=0.3, budget=0.05, tries=3
            ).confirmed
        )

    yield rate("An alternative is confirmed where every model is even", [confirmed() for _ in range(300)])

    def verdict() -> str:
        """Three groups of 1,000. The lowest loses two points more than it gains: the margin exactly."""
        chances = [[0.55, 0.04, 0.06, 0.35], [0.45, 0.05, 0.05, 0.45], [0.45, 0.05, 0.05, 0.45]]
        table = {"g": np.repeat(list("ABC"), 4), "old": [0, 0, 1, 1] * 3, "new": [0, 1, 0, 1] * 3}
        table["n"] = random.multinomial(1000, chances).ravel()
        return evenhand.compare(table, groups="g", approved="new", before="old", count="n").verdict(
            "demographic_parity"
        )

    verdicts = [verdict() for _ in range(1000)]
    for name, words in (("met", "no worse"), ("violated", "worse")):
        yield rate(f"A gap that grew by just the margin is called {words}", [one == name for one in verdicts])


def reasons() -> Iterator[Row]:
    X, y, _ = read_adult()
    X = X.drop(columns=["race", "marital", "country", "age", "relationship"])
    model, people = HistGradientBoostingClassifier(random_state=0).fit(X, y), X.iloc[:300].reset_index(names="id")
    asked = {"id": "id", "approve_at": 0.5, "appeal": "Write to us."}
    start = time.process_time()
    found = evenhand.notices(model, people, changeable=["hours=up", "gain=up", "occupation"], **asked).notices
    took, changed = (time.process_time() - start) / len(found), people.drop(columns="id")
    advised = [notice for notice in found if notice.change]
    for notice in advised:
        for change in notice.to_dict()["change"]:
            changed.loc[int(notice.person), change["column"]] = change["to"]
    flips = model.predict(changed.iloc[[int(notice.person) for notice in advised]])
    result = f"{len(advised)} of {len(found)} refusals have one; {took:.2f} s of CPU a notice"
    yield Row(
        "Adult, boosted trees: suggested changes that flip the decision",
        f"{flips.mean():.0%}",
        "",
        result,
        "all",
        bool(flips.all()),
    )
    exact = [evenhand.reasons(model, people, person=one.person, evaluations=10**6, **asked) for one in found[:40]]
    same = np.mean(
        [one.reasons[0].wording == other.reasons[0].wording for one, other in zip(found, exact, strict=False)]
    )
    yield Row(
        "The same: the sampled first reason is the exact one",
        f"{same:.0%}",
        "every coalition of 7 columns",
        "40 refusals",
    )


if __name__ == "__main__":
    parts = {"adult": adult, "errors": errors, "reasons": reasons}
    with threadpool_limits(1):
        report(row for name in sys.argv[1:] or parts for row in parts[name]())
