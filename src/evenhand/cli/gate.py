"""The exit status that required criteria lead to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.cli.output import Exit

if TYPE_CHECKING:
    from evenhand.auditing import AuditSettings, Gate


def gate_status(gate: Gate | None, settings: AuditSettings) -> Exit:
    if gate == "failed":
        return Exit.VIOLATED
    return Exit.UNSETTLED if gate == "unsettled" == settings.fail_on else Exit.DONE
