"""Seeded classifiers, rankers, funnels and employers, for the tests and the benchmarks of their verdicts."""

import numpy as np

import evenhand


def counted(counts, *columns):
    """An array of counts as a table, with a column for each of its axes."""
    places = np.nonzero(counts)
    return dict(zip(columns, places, strict=True)) | {"n": counts[places]}


def sizes(rng, groups):
    """From 5 to 2,000 people, evenly on a log scale."""
    return np.exp(rng.uniform(np.log(5), np.log(2000), groups)).round().astype(int)


def classifier(rng, groups, classes=4, **options):
    chances = rng.dirichlet(np.ones(classes) * 3)[:, None] * (0.6 * np.eye(classes) + 0.4 / classes)
    counts = rng.multinomial(sizes(rng, groups), chances.ravel()).reshape(groups, classes, classes)
    table = counted(counts, "g", "actual", "given")
    return evenhand.audit_classes(
        table, groups="g", predicted="given", actual="actual", count="n", insist=True, **options
    )


def ranker(rng, groups, length, **options):
    """Everybody is shuffled into lists of this length."""
    group = rng.permutation(np.arange(groups).repeat(sizes(rng, groups)))
    query, place = np.divmod(np.arange(len(group)), length)
    return evenhand.audit_ranking({"g": group, "q": query, "r": place + 1}, groups="g", query="q", rank="r", **options)


def ranker_of_regulars(rng, people=40, lists=60, length=15, **options):
    """The same few people in every list, ranked by a merit of their own that has nothing to do with their group."""
    person = np.sort(np.argsort(rng.random((lists, people)))[:, :length]).ravel()
    group = rng.permutation(people) < rng.integers(5, people // 2)
    table = {
        "id": person,
        "g": group[person],
        "q": np.arange(lists).repeat(length),
        "r": np.tile(np.arange(length) + 1, lists),
    }
    return evenhand.audit_ranking(table, groups="g", query="q", rank="r", **options)


def funnel(rng, groups, **options):
    table = counted(rng.multinomial(sizes(rng, groups), [0.4, 0.3, 0.15, 0.15]), "g", "last")
    return evenhand.audit_funnel(table, groups="g", reached="last=0,1,2,3", count="n", **options)


def employer(rng, openings=200, unfair=0, applicants=200, **options):
    """Openings differ in their mix and in their rate. The first ``unfair`` hire 10% of one group, 50% of the other."""
    first = rng.binomial(applicants, rng.uniform(0.3, 0.7, openings))
    people, rates = np.column_stack([first, applicants - first]), rng.uniform(0.1, 0.5, (openings, 1)).repeat(2, axis=1)
    rates[:unfair] = 0.1, 0.5
    hired = rng.binomial(people, rates)
    table = counted(np.stack([people - hired, hired], axis=2), "job", "g", "hired")
    return evenhand.audit(table, groups="g", approved="hired", count="n", within="job", **options)


def accusations(make, runs, *arguments, **options):
    """For each criterion, the share of runs in which it is violated."""
    rng = np.random.default_rng(0)
    audits = [make(rng, *arguments, **options) for _ in range(runs)]
    return {
        name: np.mean([each.verdict(name) == "violated" for each in audits])
        for name in audits[0].breakdowns[0].criteria
    }
