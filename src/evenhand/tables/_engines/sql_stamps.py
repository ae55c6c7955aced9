"""Times as SQL, cut to the quarter hour. A log has a different stamp on every row, and a year 35,040 quarters."""

from evenhand.tables._engines.query import QUARTER_HOUR, Recoded

_SECONDS = 60 * QUARTER_HOUR
#: The characters of a day such as 2024-01-31 or 12/31/2024.
DAY_WIDTH = 10


def codes_by_day(stamp: Recoded) -> dict[str, int] | None:
    """The codes by the first characters of their texts, if those settle them. No row's clock then has to be read."""
    found: dict[str, int] = {}
    for text, code in stamp.codes.items():
        day = text[:DAY_WIDTH]
        is_cut_alike = ":" not in day and any(mark in text for mark in "-/:")
        if not is_cut_alike or found.setdefault(day, code) != code:
            return None
    return None if any(text[:DAY_WIDTH] in found for text in stamp.spared) else found


def to_quarter_hour(text: str, colon: str) -> str:
    """``colon`` is the place of the text's first colon. A text of no form that is known here is left as it is."""
    minutes, after = f"substr({text}, {colon} + 1, 2)", f"substr({text}, {colon} + 3)"
    is_clock = (
        f"{colon} > 3 AND (substr({text}, {colon} - 3, 1) IN (' ', 'T') OR substr({text}, {colon} - 2, 1) = ' ') "
        f"AND {minutes} BETWEEN '00' AND '59'"
    )
    quarter = f"CASE WHEN {minutes} < '15' THEN '00' WHEN {minutes} < '30' THEN '15' WHEN {minutes} < '45' THEN '30'"
    zone = (
        f"CASE WHEN substr({text}, {colon} + 3, 1) <> ':' THEN {after} "
        f"WHEN substr({text}, {colon} + 6, 1) NOT IN ('.', ',') THEN substr({text}, {colon} + 6) "
        f"ELSE regexp_replace(substr({text}, {colon} + 7), '^[0-9]+', '') END"
    )
    return (
        f"CASE WHEN {is_clock} THEN concat(left({text}, {colon}), {quarter} ELSE '45' END, {zone}) "
        f"WHEN contains({text}, '-') OR contains({text}, '/') THEN {text} ELSE {_from_number(text)} END"
    )


def _from_number(text: str) -> str:
    """Unix time in seconds or smaller units, 20240219130559, or a spreadsheet's days with a fraction."""
    number = f"try_cast({text} AS DOUBLE)"
    unix = " ".join(
        f"WHEN {number} BETWEEN 1.001e{9 + power} AND 1.999e{9 + power} "
        f"THEN CAST(CAST(floor({number} / {_SECONDS}e{power}) AS BIGINT) * {_SECONDS} AS STRING)"
        for power in (0, 3, 6, 9)
    )
    days = f"(floor(round({number} * 86400) / {_SECONDS}e0) * {_SECONDS} + 1e0) / 86400e0"
    return (
        f"CASE {unix} WHEN {number} BETWEEN 1.9e13 AND 2.1e13 THEN left({text}, 12) "
        f"WHEN {number} BETWEEN 1e4 AND 1e5 AND {number} % 1 > 0 THEN CAST({days} AS STRING) ELSE {text} END"
    )
