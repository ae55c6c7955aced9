"""One module a page. Each turns a visit into the context of the template that has its name."""

from collections.abc import Callable

from evenhand.web._visit import Context, Visit
from evenhand.web.pages import (
    amounts,
    applying,
    assign,
    audit,
    cake,
    divide,
    follow_up,
    game,
    sharing,
    simulations,
    turns,
)

PAGES: dict[str, Callable[[Visit], Context]] = {
    "audit": audit.page,
    "amounts": amounts.page,
    "explain": follow_up.explain_page,
    "mend": follow_up.mend_page,
    "apply": applying.page,
    "monitor": follow_up.monitor_page,
    "divide": divide.page,
    "assign": assign.page,
    "rent": sharing.rent_page,
    "chores": sharing.chores_page,
    "turns": turns.page,
    "cake": cake.page,
    "game": game.page,
    "strategic": simulations.strategic_page,
    "feedback": simulations.feedback_page,
    "lottery": simulations.lottery_page,
    "bisection": simulations.bisection_page,
}
