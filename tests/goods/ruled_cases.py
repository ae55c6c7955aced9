"""Small random cases with minimums, pools, credits and the rest, and their definitions. Nothing here uses Evenhand."""

import itertools
import random
from functools import cached_property

from tests.goods.brute_force import KINDS, Case, subsets

RULES = ("min_loads", "min_seats", "min_to_run", "pools", "categories", "credits", "fixed")


class RuledCase(Case):
    """With ``choosing``, nobody may be given a good that they value at 0, unless it is fixed."""

    def __init__(self, seed, *, weighted=False, choosing=False, value=None, single=False):
        draw = random.Random(seed)
        people, goods = draw.choice([(2, 4), (3, 3), (3, 4), (4, 3)])
        value = value or KINDS[draw.choice(["ties", "ties", "sparse", "points", *KINDS])]
        values = [[value(draw) for _ in range(goods)] for _ in range(people)]
        if draw.random() < 0.2:
            values[-1] = values[0]
        super().__init__(values, [draw.randint(1, 3) if weighted else 1 for _ in values], constrained=True)
        self.choosing = choosing
        self.seats = [draw.choice([1, 1, 2, 2, 3]) for _ in self.goods]
        self.loads = [1 if single else draw.choice([1, 1, 2, 2, 3]) for _ in self.people]
        self.clashes = [pair for pair in itertools.combinations(self.goods, 2) if draw.random() < 0.15]
        self.barred = [pair for pair in itertools.product(self.people, self.goods) if draw.random() < 0.08]
        free = [pair for pair in itertools.product(self.people, self.goods) if pair not in self.barred]
        rules = {
            "min_loads": [draw.choice([0, 1, 1, load]) for load in self.loads],
            "min_seats": [draw.choice([0, 0, 1, seats]) for seats in self.seats],
            "min_to_run": [draw.choice([0, 2, seats]) for seats in self.seats],
            "pools": [(draw.randint(1, 2), draw.sample(self.goods, 2)) for _ in range(draw.randint(1, 2))],
            "categories": [(draw.choice([0, 1, 1, 1, 2]), draw.sample(self.goods, draw.randint(2, 3)))],
            "credits": [draw.randint(1, 3) for _ in self.goods],
            "fixed": draw.sample(free, draw.randint(1, 2)),
        }
        chosen = {RULES[seed % len(RULES)], *draw.sample(RULES, draw.choice([0, 1, 2]))}
        self.rules = {name: rules[name] for name in RULES if name in chosen and not (single and name == "credits")}
        if "credits" in self.rules:
            self.loads = [load + draw.randint(1, 2) for load in self.loads]

    def rule(self, name, position, default=0):
        return self.rules[name][position] if name in self.rules else default

    @property
    def options(self):
        options = super().options | self.rules
        for name in ("pools", "categories"):
            options[name] = [(limit, [f"g{g + 1}" for g in goods]) for limit, goods in self.rules.get(name, ())]
        return options | {"fixed": [(f"P{p + 1}", f"g{g + 1}") for p, g in self.rules.get("fixed", ())]}

    def load(self, bundle):
        return sum(self.rule("credits", good, 1) for good in bundle)

    def may_hold(self, person, bundle):
        return (
            self.load(bundle) <= self.loads[person]
            and super().may_hold(person, bundle)
            and all(len(set(bundle) & set(goods)) <= limit for limit, goods in self.rules.get("categories", ()))
        )

    def splits(self, holders):
        return [
            bundles
            for bundles in super().splits(holders)
            if all(
                sum(good in goods for bundle in bundles for good in bundle) <= limit
                for limit, goods in self.rules.get("pools", ())
            )
        ]

    def may_get(self, person, good):
        needed = not self.choosing and (self.rule("min_loads", person) or self.rule("min_seats", good))
        return self.values[person][good] or needed or (person, good) in self.rules.get("fixed", ())

    def meets_minimums(self, bundles):
        taken = [sum(good in bundle for bundle in bundles) for good in self.goods]
        return (
            all(self.load(bundles[person]) >= self.rule("min_loads", person) for person in self.people)
            and all(taken[good] >= self.rule("min_seats", good) for good in self.goods)
            and not any(0 < taken[good] < self.rule("min_to_run", good) for good in self.goods)
            and all(good in bundles[person] for person, good in self.rules.get("fixed", ()))
        )

    @cached_property
    def allocations(self):
        return [
            bundles
            for bundles in self.splits(self.people)
            if self.meets_minimums(bundles) and all(self.may_get(p, g) for p in self.people for g in bundles[p])
        ]

    def has_needless_good(self, bundles):
        return any(
            (*bundles[:person], tuple(g for g in bundle if g != good), *bundles[person + 1 :]) in self.allocations
            for person, bundle in enumerate(bundles)
            for good in bundle
            if not self.values[person][good]
        )

    def picks(self, turns):
        """Each takes their favourite among the goods that some legal allocation adds to the picks so far."""
        picked, left = list(self.rules.get("fixed", ())), self.allocations
        for person in turns:
            for good in sorted(self.goods, key=lambda good: -self.values[person][good]):
                possible = [bundles for bundles in left if good in bundles[person]]
                if self.values[person][good] and (person, good) not in picked and possible:
                    picked.append((person, good))
                    left = possible
                    break
        return picked[len(self.rules.get("fixed", ())) :]

    def is_envy_free(self, bundles):
        return all(
            self.value(envier, part) <= self.value(envier, bundles[envier])
            for envier, holder in itertools.permutations(self.people, 2)
            for part in subsets(bundles[holder])
            if self.may_hold(envier, part)
        )
