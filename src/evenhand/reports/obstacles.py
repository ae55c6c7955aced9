"""What stands between a person and a good or place that they wanted, in words."""

from evenhand.goods import Missed, MissedPlace
from evenhand.i18n import Translator


def obstacles(miss: Missed | MissedPlace, t: Translator) -> str:
    sentences = {
        "barred": lambda: t("Not open to you."),
        "full": lambda: t("No seat is left."),
        "clash": lambda: t("Clashes with {goods}.", goods=miss.clashes_with),
        "load": lambda: t("You have reached your load."),
        "pool": lambda: t("No seat is left in {pools}.", pools=miss.pools),
        "category": lambda: t("You have as many as you may of {categories}.", categories=miss.categories),
        "too_few": lambda: t("It does not run, for lack of people."),
        "minimum": lambda: t("What you have instead needs you, to reach its minimum."),
    }
    return " ".join(sentences[reason]() for reason in miss.reasons)
