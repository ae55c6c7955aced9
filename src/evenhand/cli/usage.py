"""The parser's complaints, as sentences that can be translated."""

import cyclopts

from evenhand.errors import suggestion
from evenhand.i18n import Message, msg


def explain(error: cyclopts.CycloptsError) -> Message:
    command = " ".join(["evenhand", *(error.command_chain or ())])
    return msg("{problem} For help, run: {command} --help", problem=_problem(error), command=command)


def _problem(error: cyclopts.CycloptsError) -> Message:
    flag = error.argument.name if error.argument else ""
    unused = error.unused_tokens or [""]
    match error:
        case cyclopts.UnknownCommandError() if error.app:
            commands = [name for name in error.app if not name.startswith("-")]
            return msg("There is no command {name:q}. {hint}", name=unused[0], hint=suggestion(unused[0], commands))
        case cyclopts.UnknownOptionError():
            typed = error.token.keyword or error.token.value
            flags = [name for argument in error.argument_collection if argument.show for name in argument.names]
            hint = suggestion(typed, [name for name in flags if name.startswith("--")])
            return msg("There is no option {name:q}. {hint}", name=typed, hint=hint)
        case cyclopts.MissingArgumentError():
            return msg("{flag} needs a value.", flag=flag)
        case cyclopts.RepeatArgumentError():
            return msg("{flag} can be given only once.", flag=error.token.keyword)
        case cyclopts.CoercionError() if error.token and error.argument:
            value = error.token.value
            if choices := error.argument.get_choices():
                return msg(
                    "{flag} cannot be {value:q}. {hint}", flag=flag, value=value, hint=suggestion(value, choices)
                )
            if error.target_type is int:
                return msg("{flag} needs a whole number, not {value:q}.", flag=flag, value=value)
            if error.target_type is float:
                return msg("{flag} needs a number such as 0.5, not {value:q}.", flag=flag, value=value)
        case cyclopts.UnusedCliTokensError():
            return msg("{words:q} was not expected. Put quotes around a value that has spaces.", words=" ".join(unused))
    return msg("The command was not understood: {detail}", detail=str(error))
