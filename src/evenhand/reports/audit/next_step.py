"""What to do after an audit, with a command that runs as it is printed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.auditing import STEADY_GROUP, Audit, Audited, Breakdown, Criterion, audit_counts
from evenhand.explaining import THRESHOLDS
from evenhand.governance import AUDIT, DRAFT_PLAN, GovernedAudit
from evenhand.i18n import Translator
from evenhand.options import DECISIONS, READING, Options
from evenhand.reports.criteria import lacking_a_decision
from evenhand.reports.form import NextStep


def command_words(audit: Audited[Any], t: Translator, name: str, options: Options, **more: Any) -> Sequence[str]:
    """The words that run a command on this audit's table, with some further options. There are none for a frame."""
    if (request := audit.request) is None:
        return ()
    given = request.given if "plan" in options else request.options
    files = request.files if "plan" not in options or request.files_given else ()
    return ["evenhand", name, *files, *options.words({**given, **more}), *(["--lang", t.lang] * (t.lang != "en"))]


def next_step(audit: Audit, t: Translator) -> NextStep:
    """``audit`` is that of everybody, since the smallest groups may be what keeps a verdict open."""
    request, settings = audit.request, audit.settings
    command = partial(command_words, audit, t)
    planned = isinstance(audit, GovernedAudit) and audit.plan is not None
    # Saved counts name no columns, and a plan is drafted from those.
    drafts = not planned and request is not None and "groups" in request.options
    again = command("init", DRAFT_PLAN, out=_free_plan_name()) if drafts else command("audit", AUDIT) if planned else ()
    criteria = audit.judged
    if settings.require and (step := _past_one_obstacle(audit, t)):
        return step
    if any(found.verdict == "violated" for found in criteria):
        if all(found.equally_off for found in criteria if found.verdict == "violated"):
            return NextStep(
                t("Ask the system's owner to recalibrate the score, then audit it again."), command("audit", AUDIT)
            )
        if _can_sweep(audit):
            return NextStep(
                t("See whether another cut-off on the score narrows the gap."), command("thresholds", THRESHOLDS)
            )
        if planned:
            return NextStep(
                t("Ask the system's owner what explains the gap. After any change, run the plan again."), again
            )
        return NextStep(
            t("Ask the system's owner what explains the gap, and record the answer in an audit plan."), again
        )

    unsettled = [found for found in criteria if found.verdict == "inconclusive"]
    if any(found.reason == "unknown_group" for found in unsettled):
        return NextStep(t("Find out the groups that are unknown, then audit again."), command("audit", AUDIT))
    if any(found.reason == "left_out" for found in unsettled):
        return NextStep(t("Find out what became of those left out, then audit again."), command("audit", AUDIT))
    if any(found.reason == "outcome_reversed" for found in unsettled):
        return NextStep(t("Check which way round the outcome is, then audit again."), command("audit", AUDIT))
    if any(found.reason == "uneven_follow_up" for found in unsettled):
        return NextStep(t("Find out the outcomes that are unknown, then audit again."), command("audit", AUDIT))
    doubted = any(found.reason == "outcomes_doubted" for found in unsettled)
    if (doubted or not settings.require) and (step := _past_one_obstacle(audit, t)):
        return step
    spares = bool(unsettled) and settings.min_group < STEADY_GROUP and _has_small_groups_to_spare(audit)
    if step := towards_a_verdict(audit, partial(command, "audit", AUDIT), t, without_small=spares):
        return step
    if planned:
        return NextStep(t("Run the plan again whenever the system or its applicants change."), again)
    return NextStep(t("Write an audit plan, so that this check is repeated whenever the system changes."), again)


def towards_a_verdict(
    audit: Audited[Any], again: Callable[..., Sequence[str]], t: Translator, *, without_small: bool
) -> NextStep | None:
    """The step for any kind of audit that has too few people or groups. ``again`` words it with further options."""
    verdicts = {found.verdict for found in audit.judged}
    if lacking_a_decision(audit.judged, t):
        return NextStep(t("Audit everybody who was decided on, whatever the decision was."))
    if without_small:
        return _without_groups_under(STEADY_GROUP, again, t)
    if "inconclusive" in verdicts and not audit.settings.exact:
        text = t("Gather more decisions. Or, if only these people matter, take their figures as they stand.")
        return NextStep(text, again(exact=True))
    return NextStep(t("Audit a table that has at least two groups to compare.")) if verdicts <= {"undefined"} else None


def holding_open(audit: Audit) -> dict[tuple[str, ...], list[int]]:
    """By breakdown, the small groups without which all that is inconclusive would be met. Empty if there is more."""
    unsettled = [(each, found) for each, found in _asked(audit) if found.verdict in ("violated", "inconclusive")]
    if audit.within or not all(found.held_open_by for _, found in unsettled):
        return {}
    held: dict[tuple[str, ...], list[int]] = {}
    for each, found in unsettled:
        held[each.by] = sorted({*held.get(each.by, ()), *found.held_open_by})
    return held


def _asked(audit: Audit) -> list[tuple[Breakdown, Criterion]]:
    """The required criteria of each breakdown, or all where none is required."""
    return [
        (each, each.criteria[name]) for each in audit.breakdowns for name in audit.settings.require or each.criteria
    ]


def _past_one_obstacle(audit: Audit, t: Translator) -> NextStep | None:
    """Where doubted outcomes or small groups stand between what was asked and its verdict."""
    again, asked = partial(command_words, audit, t, "audit", AUDIT), [found for _, found in _asked(audit)]
    if any(found.verdict == "violated" for found in asked):
        return None
    # Saved counts no longer hold the outcomes that were doubted.
    has_rows = audit.request is None or "groups" in audit.request.options
    reasons = {found.reason for found in asked}
    set_aside = has_rows and audit.table.outcomes_set_aside and "outcomes_follow_decision" in reasons
    if set_aside or "outcomes_doubted" in reasons:
        text = t(
            "Add --real-outcomes if the outcomes of the least favoured were really seen. If they were filled in, or "
            "copied from the decision, this table cannot show who was wrongly refused."
        )
        return NextStep(text, again(real_outcomes=True))
    least = _size_that_settles(audit)
    return _without_groups_under(least, again, t) if least else None


def _size_that_settles(audit: Audit) -> int | None:
    """A round ``--min-group`` that meets what is open. It sets no sizeable group aside that seems to fare worse."""
    sizes = [audit.breakdown(*by).groups[at].persons for by, held in holding_open(audit).items() for at in held]
    if not sizes:
        return None
    least, before = max(STEADY_GROUP, max(sizes) // 10 * 10 + 10), [found for _, found in _asked(audit)]
    if least > STEADY_GROUP and any(found.observed is False for found in before):
        return None
    after = _asked(audit_counts(audit.table, replace(audit.settings, min_group=least)))
    pairs = zip(before, after, strict=True)
    return least if all(new.verdict == "met" or old.verdict == "undefined" for old, (_, new) in pairs) else None


def _without_groups_under(least: int, again: Callable[..., Sequence[str]], t: Translator) -> NextStep:
    text = t("Judge the groups of {n} people or more on their own, and gather more on the rest.", n=least)
    return NextStep(text, again(min_group=least))


def _free_plan_name() -> str | None:
    """None where the default will do. A plan is never replaced."""
    default = Path(DRAFT_PLAN["out"].default)
    names = (default.with_stem(f"{default.stem}-{number}") for number in count(2))
    return str(next(name for name in names if not name.exists())) if default.exists() else None


def _can_sweep(audit: Audit) -> bool:
    """Whether a threshold made the decisions, and the thresholds command can read the table as the audit did."""
    read_with = Options(DECISIONS, READING).among(audit.request.options) if audit.request else {}
    chosen = audit.table.threshold is not None and not getattr(audit, "scores_only", False)
    return chosen and all(name in THRESHOLDS for name in read_with)


def _has_small_groups_to_spare(audit: Audit) -> bool:
    """Whether an open breakdown has a small group, and every breakdown has two others."""
    sizes = [[group.persons for group in breakdown.groups if group.compared] for breakdown in audit.breakdowns]
    is_open = [any(found.verdict == "inconclusive" for found in each.criteria.values()) for each in audit.breakdowns]
    return all(sum(n >= STEADY_GROUP for n in some) > 1 for some in sizes) and any(
        unsettled and min(some) < STEADY_GROUP for unsettled, some in zip(is_open, sizes, strict=True)
    )
