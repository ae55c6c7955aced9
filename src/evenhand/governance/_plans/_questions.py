"""What only a person can say about a system."""

from dataclasses import dataclass

from evenhand.i18n import Message, msg


@dataclass(frozen=True)
class Question:
    title: Message
    prompt: Message
    #: Every plan should answer it. The others are open only if a chosen profile asks them.
    essential: bool = False


#: The answer that is a table of columns, rather than one text.
PERSONAL_COLUMNS = "personal_columns"

SECTIONS: dict[str, Message] = {
    "system": msg("The system"),
    "data": msg("The data behind the audit"),
    "fairness": msg("What fairness means here"),
    "oversight": msg("Oversight and appeal"),
    "legal": msg("Legal record"),
    PERSONAL_COLUMNS: msg("Personal columns"),
    "sign_off": msg("Sign-off"),
}

RISK_TIERS: dict[str, Message] = {
    "prohibited": msg("prohibited practice"),
    "high": msg("high risk"),
    "limited": msg("limited risk"),
    "minimal": msg("minimal risk"),
    "not_applicable": msg("the Act does not apply"),
}

#: By ``section.key``, in the order of the plan's file.
QUESTIONS: dict[str, Question] = {
    "system.name": Question(msg("System's name"), msg("What is the system called?"), True),
    "system.purpose": Question(msg("Purpose"), msg("What does it decide, about whom, and why?"), True),
    "system.owner": Question(msg("Owner"), msg("Which person or team answers for it?"), True),
    "system.version": Question(msg("System's version"), msg("Which version of the system made these decisions?")),
    "system.in_use_since": Question(msg("In use since"), msg("On what date did its use begin?")),
    "system.logic": Question(msg("How it decides"), msg("In plain words, how does it get from inputs to a decision?")),
    "system.limits": Question(msg("Known limits"), msg("Where is it known to fail, and what must it not be used for?")),
    "data.source": Question(msg("Data source"), msg("Where does the table come from, and what period is it?"), True),
    "data.label": Question(
        msg("What the label stands for"),
        msg("What is the recorded outcome taken to measure, and how might it differ from that?"),
        True,
    ),
    "data.preparation": Question(msg("Preparation"), msg("How were the rows chosen, cleaned and joined?")),
    "data.historical": Question(
        msg("Historical or test data"),
        msg("Is the table from real use of the system? If it is test data, why, and how was it made?"),
    ),
    "data.training": Question(msg("Training data"), msg("What data was the system built from?")),
    "fairness.criterion": Question(
        msg("Criterion put first"), msg("Which criterion comes first? The audit gates on it."), True
    ),
    "fairness.why": Question(
        msg("Why that criterion"), msg("Why that one, and what is given up by putting it first?"), True
    ),
    "fairness.consulted": Question(
        msg("Who was consulted"), msg("Who was asked, including people whom the system decides on?"), True
    ),
    "fairness.harms": Question(msg("Possible harms"), msg("Which groups could be harmed, and how?")),
    "fairness.mitigation": Question(msg("Steps against gaps"), msg("What was done, or will be, about gaps found?")),
    "oversight.human": Question(
        msg("Human oversight"), msg("Who reviews decisions, and who can override or stop the system?"), True
    ),
    "oversight.appeal": Question(
        msg("Route of appeal"), msg("Where and how can a person contest a decision and get a human review?"), True
    ),
    "oversight.automation": Question(
        msg("Degree of automation"),
        msg("Is the decision solely automated, and does it have a legal or similarly significant effect?"),
    ),
    "oversight.explanation": Question(
        msg("Explanations"), msg("How does a person learn the main reasons for their own decision?")
    ),
    "oversight.notice": Question(
        msg("Notice to candidates"), msg("How and when are people told that the system is used on them?")
    ),
    "oversight.monitoring": Question(
        msg("Monitoring plan"), msg("How is the system followed over time, including feedback from its own decisions?")
    ),
    "legal.sensitive_data": Question(
        msg("Ground for sensitive data"),
        msg("On what legal ground is sensitive data, such as race or health, processed?"),
        True,
    ),
    "legal.risk_tier": Question(msg("AI Act risk tier"), msg("Which risk tier of the EU AI Act is it in?"), True),
    "legal.safeguards": Question(
        msg("Safeguards for sensitive data"), msg("How is sensitive data protected, and when is it deleted?")
    ),
    "legal.automated_decision": Question(
        msg("Ground for automated decisions"),
        msg("Does a solely automated decision rest on a contract, a law or explicit consent?"),
    ),
    "legal.auditor": Question(
        msg("Auditor"), msg("Who did the audit, and what ties do they have to the system's maker or user?")
    ),
    "legal.exclusion": Question(
        msg("Why rare categories are excluded"),
        msg("If categories under 2% are left out of the Local Law 144 ratios, why?"),
    ),
    PERSONAL_COLUMNS: Question(
        msg("Why each personal column is needed"),
        msg("Why is each personal column needed? Add any others, and remove from the table those that are not."),
        True,
    ),
    "sign_off.name": Question(msg("Signed off by"), msg("Who has read the results and accepts this plan?"), True),
    "sign_off.date": Question(msg("Signed off on"), msg("On what date?"), True),
}
