"""A fitted policy beside today's rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from statistics import fmean
from typing import TYPE_CHECKING

from evenhand.auditing import CRITERIA, MIN_SHOWN, CriterionName, RateName
from evenhand.i18n import Translator, msg
from evenhand.reports import words
from evenhand.reports.document import (
    Badge,
    Block,
    Bullets,
    Callout,
    Cell,
    Details,
    Document,
    Facts,
    Paragraph,
    Section,
    Table,
    Tiles,
)
from evenhand.reports.mitigation import pictures, policy as policy_words
from evenhand.reports.mitigation.policy import MOST_IN_SUMMARY, arrow

if TYPE_CHECKING:
    from evenhand.mitigation import Change, GroupEffect, Mitigation

#: A rate or gap that moves less than this is shown as unchanged.
_NOTICEABLE = 0.0005
_MARKED = 0.05


def summary(result: Mitigation, t: Translator) -> Document:
    return _without_few(result, _summary, t)


def report(result: Mitigation, t: Translator) -> Document:
    return _without_few(result, _report, t)


def _without_few(result: Mitigation, write: Callable[[Mitigation, Translator], Document], t: Translator) -> Document:
    """Every figure, the totals too, is computed from curves that hold nothing on a handful of people."""
    least, policy = MIN_SHOWN.default, result.policy
    kept = [not any(map(_is_few, (curve.size, *curve.persons.sum(axis=1)[:2]))) for curve in result.curves]
    exact, rules = list(compress(result.curves, kept)), list(compress(result.rules, kept))
    curves = [curve.averaged(rule, least) for curve, rule in zip(exact, rules, strict=True)]
    if curves == list(result.curves):
        return write(result, t)
    # A tiny group's thresholds are its people's own scores.
    named = {curve.label: policy.rules[curve.label] for curve in result.curves if curve.size >= least}
    policy, notes = replace(policy, rules=named), []
    if left := [words.group_name(curve.label, t) for curve in result.curves if curve not in exact]:
        text = msg("No figure here includes {groups:q}, since it would rest on fewer than {n} people. --json has them.")
        notes.append(t(text, groups=left, n=least))
    if sum(named[curve.label].covered for curve in curves) < 2:
        document = policy_words.summary(policy, t)
    else:
        document = write(replace(result, curves=curves, rules=rules, policy=policy), t)
        text = msg(
            "Where fewer than {n} people lie between two thresholds, their outcomes are averaged with their "
            "neighbours'. --json has the exact figures."
        )
        notes += [t(text, n=least)] * (curves != exact)
    return replace(document, blocks=[*document.blocks, Paragraph(" ".join(notes), "muted")])


def _summary(result: Mitigation, t: Translator) -> Document:
    policy = result.policy
    blocks = [
        Paragraph(_headline(result, t), "lead"),
        *policy_words.promise(policy, t),
        *_warnings(result, t),
        *policy_words.rules_in_words(policy, t, MOST_IN_SUMMARY),
        _people_table(result, t, MOST_IN_SUMMARY),
        _criteria_table(result, t),
        Paragraph(" ".join(_reading_notes(result, t)), "muted"),
        policy_words.law(t),
    ]
    return Document(policy_words.title(policy, t), blocks)


def _report(result: Mitigation, t: Translator) -> Document:
    policy = result.policy
    lottery = t(
        "A decision by lot is a fixed function of the person's id and the policy's seed. The same person always gets "
        "the same decision, in any order or batch."
    )
    expected = t(
        "Figures are expected values on the fitted rows. To gain is to get the favourable decision, which today's "
        "rule denies; to lose is the reverse."
    )
    trade = t("Mending one criterion moves the others. Where base rates differ, no useful rule meets them all.")
    blocks = [
        Paragraph(_headline(result, t), "lead"),
        _tiles(result, t),
        *policy_words.promise(policy, t),
        *_warnings(result, t),
        policy_words.law(t),
        Section(
            t("The policy in words"),
            [*policy_words.rules_in_words(policy, t), *([Paragraph(lottery, "muted")] if _by_lot(result) else [])],
        ),
        Section(t("Who gains and who loses"), [_people_table(result, t), Paragraph(expected, "muted")]),
        Section(t("Before and after, by group"), [pictures.before_and_after(result, t), _rates_table(result, t)]),
        Section(
            t("What happens to each criterion"),
            [
                Paragraph(trade),
                _criteria_table(result, t),
                Paragraph(t("Calibration and class balance judge the scores, which a policy leaves alone."), "muted"),
            ],
        ),
        Section(t("What a tighter tolerance costs"), _frontier(result, t)),
        Section(t("How the policy was fitted"), _method(result, t)),
    ]
    return Document(policy_words.title(policy, t), blocks, subtitle=", ".join(result.table.sources))


def _headline(result: Mitigation, t: Translator) -> str:
    if all(rule.covered for rule in result.policy.rules.values()):
        return _main_change(result, t)
    return _main_change(result, t) + " " + t("Small groups are left out of the comparison.")


def _main_change(result: Mitigation, t: Translator) -> str:
    change, accuracy = result.criteria[result.goal.criterion], result.accuracy
    if result.goal.is_ratio:
        return t(
            "The lowest ratio of favourable rates goes from {before:.2f} to {after:.2f}, "
            "and accuracy from {old:.1%} to {new:.1%}.",
            before=change.before,
            after=change.after,
            old=accuracy.before,
            new=accuracy.after,
        )
    return t(
        "The widest gap goes from {before:.1f} to {after:.1f} points, and accuracy from {old:.1%} to {new:.1%}.",
        before=100 * (change.before or 0),
        after=100 * (change.after or 0),
        old=accuracy.before,
        new=accuracy.after,
    )


def _repeats(result: Mitigation) -> bool:
    """Whether somebody has several rows. Decisions are then counted by the row."""
    return result.table.persons < int(result.table.people.sum())


def _by_lot(result: Mitigation) -> int:
    return sum(effect.random for effect in result.groups)


def _tiles(result: Mitigation, t: Translator) -> Tiles:
    gain, lose = (sum(getattr(effect, side) for effect in result.groups) for side in ("gain", "lose"))
    gains, loses = (t("rows gain"), t("rows lose")) if _repeats(result) else (t("people gain"), t("people lose"))
    return Tiles(
        [
            (t.number(gain, 0), gains, "good"),
            (t.number(lose, 0), loses, "bad" if lose else "neutral"),
            (t.number(_by_lot(result)), t("are decided by lot"), "neutral"),
            (t.number(round(sum(curve.persons.sum() for curve in result.curves))), t("people in the fit"), "neutral"),
        ]
    )


def _warnings(result: Mitigation, t: Translator) -> list[Block]:
    policy = result.policy
    found: list[Block] = []
    covered = [effect for effect in result.groups if policy.rules[effect.group].covered]
    if result.nearly_constant:
        text = t("This rule is nearly constant: almost everybody gets the same decision, or the same chance of it.")
        found.append(Callout(text, "bad"))
    elif flat := [words.group_name(effect.group, t) for effect in covered if effect.nearly_constant]:
        text = t("The rule for {groups:q} is nearly constant: the score hardly changes the decision.", groups=flat)
        found.append(Callout(text, "unsure"))
    if not result.nearly_constant:
        found += _moved_for_all(covered, t)
    if result.goal.least_ratio:
        text = t(
            "A gap within tolerance would still have left the rates too far apart for an audit, so their ratio is also "
            "kept at {ratio} or more (--ratio-limit).",
            ratio=result.goal.least_ratio,
        )
        found.append(Paragraph(text))
    lowered = [words.group_name(effect.group, t) for effect in covered if _is_lowered(effect)]
    if lowered and result.goal.levelling_down:
        text = t(
            "Fewer people than today get the favourable decision in {groups:q}. "
            "To forbid that, use --no-levelling-down.",
            groups=lowered,
        )
        found.append(Callout(text))
    return found


def _moved_for_all(covered: Sequence[GroupEffect], t: Translator) -> list[Block]:
    """A rate well beyond every group's present one would otherwise be taken for the price of closing the gap."""
    rates, people = [effect.rates["favourable"] for effect in covered], [effect.people for effect in covered]
    today = [rate.before or 0 for rate in rates]
    before, after = fmean(today, people), fmean([rate.after or 0 for rate in rates], people)
    if min(today) - _MARKED <= after <= max(today) + _MARKED:
        return []
    text = t(
        "This policy does more than close a gap: {after:.0%} of people get the favourable decision, against "
        "{before:.0%} today. That is cheapest at the costs of the two mistakes "
        "(--false-approval-cost, --false-refusal-cost).",
        before=before,
        after=after,
    )
    return [Callout(text, "unsure")]


def _is_lowered(effect: GroupEffect) -> bool:
    rate = effect.rates["favourable"]
    return (rate.before or 0) - (rate.after or 0) >= _NOTICEABLE


def _people_table(result: Mitigation, t: Translator, most: int | None = None) -> Table:
    by = words.breakdown_name(result.policy.group_columns)
    counted = [t("People who gain"), t("People who lose"), t("By lot")]
    if _repeats(result):
        counted = [t("Rows that gain"), t("Rows that lose"), t("Rows by lot")]
    headers = [by, t("People"), t(words.RATE_NAMES["favourable"]), *counted]
    rows = [
        [
            words.group_name(effect.group, t),
            t.number(curve.size),
            arrow(effect.rates["favourable"], t),
            *(t.number(people, 0) for people in (effect.gain, effect.lose, effect.random)),
        ]
        for effect, curve in zip(result.groups[:most], result.curves, strict=False)
    ]
    return Table(headers, rows)


def _rates_table(result: Mitigation, t: Translator) -> Table:
    rates: list[RateName] = ["tpr", "fpr", "ppv", "accuracy"]
    behind = {rate: result.people_behind(rate) for rate in rates}
    rows = [
        [
            words.group_name(effect.group, t),
            *(arrow(_unless_few(effect.rates[rate], [behind[rate][at]]), t) for rate in rates),
        ]
        for at, effect in enumerate(result.groups)
    ]
    return Table([words.breakdown_name(result.policy.group_columns), *(t(words.RATE_NAMES[r]) for r in rates)], rows)


def _is_few(people: float | None) -> bool:
    return 0 < round(people or 0, 6) < MIN_SHOWN.default


def _unless_few(change: Change, behind: Sequence[Change]) -> Change:
    return replace(
        change,
        before=None if any(_is_few(people.before) for people in behind) else change.before,
        after=None if any(_is_few(people.after) for people in behind) else change.after,
    )


def _criteria_table(result: Mitigation, t: Translator) -> Table:
    covered = [result.policy.rules[effect.group].covered for effect in result.groups]
    rows: list[list[Cell]] = []
    for name, change in result.criteria.items():
        rates = CRITERIA[name].compared(result.policy.direction)
        behind = [people for rate in rates for people in compress(result.people_behind(rate), covered)]
        rows.append([t(words.CRITERION_NAMES[name]), *_figures(name, _unless_few(change, behind), t)])
    return Table([t("Criterion"), t("Today's rule"), t("The policy"), t("Effect")], rows, text_columns=[3])


def _figures(name: CriterionName, change: Change, t: Translator) -> list[Cell]:
    is_ratio = CRITERIA[name].is_ratio

    def figure(value: float | None) -> str:
        if value is None:
            return t.number(None)
        return t("ratio {value:.2f}", value=value) if is_ratio else t("{x:.1f} points", x=100 * value)

    if change.before is None or change.after is None:
        return [figure(change.before), figure(change.after), ""]
    worse = (change.after - change.before) * (-1 if is_ratio else 1)
    if abs(worse) < _NOTICEABLE:
        effect = Badge(t("about the same"))
    else:
        effect = Badge(t("further apart"), "bad") if worse > 0 else Badge(t("closer together"), "good")
    return [figure(change.before), figure(change.after), effect]


def _frontier(result: Mitigation, t: Translator) -> list[Block]:
    is_ratio = result.goal.is_ratio
    rows = [
        [t.number(level if is_ratio else 100 * level), t.percent(accuracy, 2)] for level, accuracy in result.frontier
    ]
    table = Table([pictures.level_name(result, t), t(words.RATE_NAMES["accuracy"])], rows)
    return [pictures.frontier(result, t), Details(t("The figures behind the curve"), [table])]


def _reading_notes(result: Mitigation, t: Translator) -> list[str]:
    notes = [words.favourable_sentence(result.table, t), words.rows_sentence(result.table.rows, t)]
    if _repeats(result):
        if result.without_group:
            notes.append(t("Rows with no group, which were not fitted: {n}.", n=result.without_group))
        if n := result.without_outcome:
            notes.append(
                t("Rows with no outcome: {n}. For errors, those of the same group and decision stand in.", n=n)
            )
    if (n := result.without_group) and not _repeats(result):
        notes.append(
            t.plural(
                "{n} person has no group, and was not fitted.", "{n} people have no group, and were not fitted.", n
            )
        )
    if (n := result.without_outcome) and not _repeats(result):
        notes.append(
            t.plural(
                "{n} person has no outcome. For errors, those of the same group and decision stand in.",
                "{n} people have no outcome. For errors, those of the same group and decision stand in.",
                n,
            )
        )
    if any(_is_few(people.before) or _is_few(people.after) for people in result.people_behind("ppv")):
        notes.append(words.few_note(MIN_SHOWN.default, t))
    return notes + [t(note) for note in result.table.notes]


def _method(result: Mitigation, t: Translator) -> list[Block]:
    approval, refusal = result.error_costs
    mean_cost = t("Mean cost for each row") if _repeats(result) else t("Mean cost for each person")
    facts = [
        (t("Cost of a false approval"), t.number(approval)),
        (t("Cost of a false refusal"), t.number(refusal)),
        (mean_cost, f"{t.number(result.cost.before, 3)} → {t.number(result.cost.after, 3)}"),
        (t("Levelling down"), t("is allowed") if result.goal.levelling_down else t("is ruled out")),
        (t("Deciding by lot"), t("is allowed") if result.goal.randomness else t("is ruled out")),
        (t("Seed of the lottery"), str(result.policy.seed)),
    ]
    notes = [t("The rules are the cheapest that meet the criterion (Hardt, Price and Srebro 2016).")]
    if result.margin is not None:
        notes += [
            t(
                "For new data, each pair of groups is held up to {margin:.1f} standard errors inside the limit, "
                "after allowing for the luck of choosing thresholds on these rows.",
                margin=result.margin,
            ),
            t(
                "The promise assumes that these people are a random sample of those to come, and that the model "
                "behind the scores was not trained on them. A later batch has chance variation of its own."
            ),
        ]
    return [Facts(facts), Bullets([*notes, *_reading_notes(result, t)])]
