"""Charts for a phone, where a report's own would have to be scrolled sideways."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.reports.document import Block, Chart, Curves, Details, Grid, Intervals, Section

_INCHES = 4.4


def narrowed(blocks: Sequence[Block]) -> list[Block]:
    return [_narrowed(block) for block in blocks]


def _narrowed(block: Block) -> Block:
    if isinstance(block, Section | Details | Grid):
        return replace(block, blocks=narrowed(block.blocks))
    if isinstance(block, Chart):
        return replace(block, size=(min(block.size[0], _INCHES), block.size[1]))
    return replace(block, narrow=True) if isinstance(block, Intervals | Curves) else block
