"""Lenders who record the declined as not having repaid, and honest ones who know every outcome."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from scipy.special import ndtri

import evenhand


def loans(
    seed: int,
    *,
    auc: float = 0.75,
    repaying: tuple[float, float] = (0.8, 0.8),
    approved: float = 0.6,
    size: int = 20_000,
    handicap: float = 0,
    overridden: float = 1,
) -> dict[str, Any]:
    """B's scores are lowered by ``handicap`` deviations. Only the ``overridden`` of the declined can repay."""
    rng = np.random.default_rng(seed)
    is_b = rng.random(size) < 0.5
    would_repay = rng.random(size) < np.where(is_b, repaying[1], repaying[0])
    score = rng.normal(size=size) + np.sqrt(2) * ndtri(auc) * would_repay - handicap * is_b
    points = np.round(600 + 50 * (score - np.quantile(score, 1 - approved)))
    decision = points >= 600
    seen = decision | (rng.random(size) < overridden)
    return {"g": is_b, "points": points, "approved": decision, "repaid": would_repay & seen, "seen": seen}


def opportunity(table: dict[str, Any], *, scored: bool, **options: Any) -> str:
    decision = {"score": "points", "approve_at": 600} if scored else {"approved": "approved"}
    return evenhand.audit(table, groups="g", outcome="repaid", **decision, **options).verdict("equal_opportunity")


def withheld(tables: Iterator[dict[str, Any]], *, scored: bool) -> tuple[int, int]:
    """How many of the tables that meet equal opportunity at face value no longer do, and how many those are."""
    passing = (table for table in tables if opportunity(table, scored=scored, real_outcomes=True) == "met")
    verdicts = [opportunity(table, scored=scored) for table in passing]
    return len(verdicts) - verdicts.count("met"), len(verdicts)


def unfair(overridden: float) -> Iterator[dict[str, Any]]:
    designs = product((0.65, 0.75, 0.85), (0.6, 0.8, 0.9), (0.4, 0.6, 0.8), (4000, 20_000), (0.3, 0.6))
    for seed, (auc, rate, approved, size, handicap) in enumerate(designs):
        yield loans(
            seed, auc=auc, repaying=(rate, rate), approved=approved, size=size, handicap=handicap, overridden=overridden
        )


def honest(auc: float) -> Iterator[dict[str, Any]]:
    designs = product((0.2, 0.5, 0.8, 0.9), (1, 0.8), (0.2, 0.4, 0.6, 0.8), (1000, 4000, 20_000))
    for seed, (rate, times, approved, size) in enumerate(designs):
        yield loans(seed, auc=auc, repaying=(rate, times * rate), approved=approved, size=size)
