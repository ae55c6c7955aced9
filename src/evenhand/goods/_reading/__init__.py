"""From files, frames and Python data to an `Instance`."""

from evenhand.goods._reading.allocation import read_allocation, read_order, read_turns
from evenhand.goods._reading.names import Names, place_in
from evenhand.goods._reading.problem import instance_and_budgets, instance_from, read_instance

__all__ = [
    "Names",
    "instance_and_budgets",
    "instance_from",
    "place_in",
    "read_allocation",
    "read_instance",
    "read_order",
    "read_turns",
]
