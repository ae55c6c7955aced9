"""Which end of the scale a form's question calls the good one, as in “How much do you like it? (5 = love)”."""

import re
from collections import Counter

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._grid import Grid
from evenhand.tables._headings import heading_words

_ITEM = re.compile(r"\[[^=]*\]$")
_ASKS = re.compile(r"\b(how (much|\w+ (is|are|do|would))|rate|ne kadar)\b|=", re.IGNORECASE)
_LEGEND = re.compile(r"(?<![\w.,])(\d{1,3})(?: ?[=:(] ?| [-–] | (?:is|being|means|for) )([^\W\d][^\d,;()]*)")
#: To hate to lose a thing is to want it.
_DISLIKING = re.compile(
    r"\b(dislike|hate|mind|dread|avoid|worst|worse|bad(?! do)|awful|hard(est)?|difficult|unpleasant|annoying"
    r"|effort|nefret|kötü|zor|zahmet\w*)\b(?! (to )?(los|miss|pay|giv))"
)
_LIKING = re.compile(
    r"\b(like|love|enjoy\w*|want(ed)?|prefer(red)?|happy|willing|keen|fun|best|better|favou?rite|first choice"
    r"|good|great|eas(y|iest)|pleasant|important"
    r"|iyi|kolay|favori\w*|keyif\w*|(sev(er|iyor|di|m)|ist(er|iyor|edi|em)|hoşlan|beğen)\w*)\b"
)
_MUCH = re.compile(r"\b(most|very|lot|high(est)?|top|çok|yüksek)\b")
_LITTLE = re.compile(
    r"\b(not?|never|\w+n t|dont|least|little|low(est)?"
    r"|hiç|az|düşük|değil|(sev|iste|hoşlan|beğen)m([iuü]|[ae][mzd])\w*)\b"
)
_WORDED_END = re.compile(r"\b(?:(higher|larger|more)|lower|smaller|less)(?: \w+)? (?:is |means )?(better|worse)\b")
#: Time and money run one way, whatever else the question says.
_MEASURED = re.compile(r"\b(minutes|hours|pay|paid|dakika|saat)\b")
_GIVE = re.compile(r"\bgive (?:an? )?(\d+) to\b|\b(\d+) (?:puan )?ver(?:in|iniz)?\b")
_WORST_FIRST = re.compile(
    r"\b((worst|least( \w+)?) (to (the )?(best|most)|first)|(best|favou?rite) last"
    r"|en (az|kötü)\w*( \w+)?[dt][ae]n en (çok|iyi))"
)
_GLANCE = 200


def check_direction(grid: Grid, *, long: bool, more_is_better: bool) -> bool:
    """Whether a heading or title confirms which way the numbers run. One that says the opposite is refused."""
    overall = (*grid.origin.titles, grid.header[-1 if long else 0])
    expected, confirmed = 1 if more_is_better else -1, False
    headings = () if long else grid.header[1:_GLANCE]
    repeated = Counter(_ITEM.sub("", heading) for heading in headings if _ITEM.search(heading))
    for text in (*overall, *headings):
        question = _ITEM.sub("", text)
        # Goods may be called “Love letters” and “Hard drive [2 TB]”.
        is_shared = repeated[question] > max(1, len(headings) // 2) and (" " in question.strip() or ":" in question)
        if not (is_shared or _ASKS.search(question) or (long and text == overall[-1])):
            continue
        direction = _direction(question, expected)
        if direction == -expected:
            raise InputError(_reversed(text, more_is_better), "values")
        confirmed |= direction == expected and bool(_feeling(heading_words(question)))
    return confirmed


def puts_the_best_last(heading: str) -> bool:
    """Whether a question for ranks says so outright. “Rank what you like” does not."""
    question = _ITEM.sub("", heading)
    if given := _GIVE.search(words := heading_words(question)):
        question = f"{given[1] or given[2]} = {_GIVE.sub('', words).strip()}"
    # A place may be called “Project 2: Great ideas”.
    has_legend = "=" in question or question != heading
    return bool(_WORST_FIRST.search(words)) or (has_legend and _by_legend(question, 1) == 1)


def _reversed(text: str, more_is_better: bool) -> Message:
    if more_is_better:
        return msg(
            "{text:q} says that a low number is better, and here more must be better. Turn the numbers round, and "
            "reword the heading. For ranked choices use evenhand assign, and for costs evenhand chores.",
            text=text,
        )
    return msg(
        "{text:q} says that a high number is better, and chores take costs, where more is worse. Turn the numbers "
        "round, and reword the heading.",
        text=text,
    )


def _feeling(words: str) -> int:
    return -1 if _DISLIKING.search(words) else 1 if _LIKING.search(words) else 0


def _direction(question: str, expected: int) -> int:
    """1 where more is better, -1 where it is worse, and 0 where it does not say. A legend outweighs the verb."""
    asked = heading_words(_LEGEND.sub("", question))
    if worded := _WORDED_END.search(asked):
        return _feeling(worded[2]) * (1 if worded[1] else -1)
    if _MEASURED.search(asked):
        return 0
    verb = _feeling(asked) * (-1 if re.search(r"\b(not|\w+n t) (like|want|enjoy)|\bsevm|\bistem[ie]", asked) else 1)
    return _by_legend(question, verb or expected) or verb


def _by_legend(question: str, feeling_asked: int) -> int:
    """The same, by its words for the ends alone. “Most” means more of the feeling that is asked about."""
    legends = sorted((int(number), heading_words(label)) for number, label in _LEGEND.findall(question))
    ends = [(legends[-1][1], 1)] if legends and (len(legends) > 1 or legends[0][0] > 1) else []
    ends += [(label, -1) for number, label in legends[:1] if number <= 1]
    for label, end in ends:
        little = _LITTLE.search(label)
        if feeling := _feeling(label) or (feeling_asked if little or _MUCH.search(label) else 0):
            return feeling * end * (-1 if little else 1)
    return 0
