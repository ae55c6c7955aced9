"""A pipe can be read only once."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from evenhand import InputError, divide, rent
from evenhand.goods import read_instance

pytestmark = pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="This system gives pipes no names.")

VALUES = {"Ann": {"Attic": 700, "Cellar": 300}, "Bo": {"Attic": 500, "Cellar": 500}}


@contextmanager
def piped(text):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "w") as pipe:
            pipe.write(text)
        yield f"/dev/fd/{reader}"


@pytest.mark.parametrize("named", [str, Path])
def test_budgets_from_a_pipe_limit_the_rent(named):
    with piped("Tenant,Budget\nAnn,550\n") as budgets:
        found = rent(VALUES, rent=1000, budgets=named(budgets))
    assert found.to_dict() == rent(VALUES, rent=1000, budgets={"Ann": 550}).to_dict()
    assert found.to_dict() != rent(VALUES, rent=1000).to_dict()


@pytest.mark.parametrize("values", [VALUES, read_instance(VALUES)])
@pytest.mark.parametrize(("command", "option"), [(rent, "rent"), (divide, "debts")])
def test_budgets_from_a_pipe_are_held_to_the_currency(values, command, option):
    with piped("Name,Budget\nAnn,$950\n") as budgets, pytest.raises(InputError, match=r"“\$950”.*“€1000”"):
        command(values, budgets=budgets, **{option: "€1000"})
