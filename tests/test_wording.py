import datetime
import pickle
from fractions import Fraction

import numpy as np
import pytest

from evenhand import InputError
from evenhand.i18n import Translator, msg, msgn


@pytest.mark.parametrize(
    ("template", "value", "english", "turkish"),
    [
        ("{x:.1%}", 0.1234, "12.3%", "%12,3"),
        ("{x:.0%}", 0.125, "13%", "%13"),
        ("{x:.1%}", -0.05, "−5.0%", "−%5,0"),
        ("{x:.2f}", -0.001, "0.00", "0,00"),
        ("{x:.2f}", None, "–", "–"),
        ("{x}", np.int64(1234567), "1,234,567", "1.234.567"),
        ("{x}", 10**21 + 1, "1,000,000,000,000,000,000,001", "1.000.000.000.000.000.000.001"),
        ("{x:d}", 1202, "1202", "1202"),
        ("{x}", Fraction(5, 24), "5/24", "5/24"),
        ("{x}", Fraction(1, 4), "0.25", "0,25"),
        ("{x}", datetime.date(2026, 3, 4), "4 March 2026", "4 Mart 2026"),
        ("{x:q}", ["a", "{b}"], "“a” and “{b}”", "“a” ve “{b}”"),
        ("{x:or}", ["a", "b", "c"], "“a”, “b” or “c”", "“a”, “b” veya “c”"),
    ],
)
def test_values_are_written_as_the_reader_writes_them(template, value, english, turkish):
    assert (Translator("en")(template, x=value), Translator("tr")(template, x=value)) == (english, turkish)


def test_a_long_list_says_how_many_it_leaves_out():
    assert Translator().join(map(str, range(100))).endswith("18 and 81 more")


def test_a_message_waits_for_its_language():
    people = [msgn("{n} person", "{n} people", n) for n in (1, 1200)]
    assert [str(message) for message in people] == ["1 person", "1,200 people"]
    assert Translator("tr")(msg("Error: {message}", message=people[1])) == "Hata: 1.200 kişi"


def test_an_error_survives_the_trip_from_a_worker_process():
    error = pickle.loads(pickle.dumps(InputError(msg("{flag} needs a value.", flag="--group"), "groups")))
    assert (str(error), error.field) == ("`groups` needs a value.", "groups")
