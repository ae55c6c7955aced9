"""Words and first names that mark a person's sex, as (female, male). A capital means that only that spelling counts.

Model-written, short, and limited to words that seldom mean anything else. Where a word has two counterparts, the first
listed is used.
"""

from typing import NamedTuple


class WordList(NamedTuple):
    groups: tuple[str, ...]
    words: tuple[tuple[str, ...], ...]
    turkish: bool = False


def _pairs(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(pair.split("/")) for pair in text.split())


_ENGLISH = """
    she/he her/him her/his hers/his herself/himself woman/man women/men female/male females/males girl/boy girls/boys
    lady/gentleman ladies/gentlemen Ms/Mr Mrs/Mr Miss/Mr madam/sir mother/father mothers/fathers mum/dad mom/dad
    motherhood/fatherhood maternity/paternity wife/husband daughter/son daughters/sons sister/brother sisters/brothers
    aunt/uncle niece/nephew grandmother/grandfather widow/widower girlfriend/boyfriend sorority/fraternity
    womens/mens chairwoman/chairman businesswoman/businessman saleswoman/salesman spokeswoman/spokesman
    policewoman/policeman forewoman/foreman waitress/waiter actress/actor headmistress/headmaster alumna/alumnus
    Mary/James Emily/Daniel Sarah/Michael Jennifer/David Elizabeth/William Jessica/Matthew Emma/Oliver Susan/Robert
    Laura/Thomas Anna/Peter Hannah/Joshua Rachel/Andrew Jane/John Linda/Richard Sophie/Jacob Maria/Carlos Aisha/Omar
    Priya/Rahul
"""
# The names of a pair end in like sounds, so that a suffix after the apostrophe fits both: Ayşe'nin, Emre'nin.
_TURKISH = """
    kadın/erkek kadın/adam kız/erkek bayan/erkek kadınlar/erkekler kızlar/erkekler kadının/erkeğin kadına/erkeğe
    kadını/erkeği kadınların/erkeklerin kadınlara/erkeklere kadınları/erkekleri kadınım/erkeğim kadındır/erkektir
    hanım/bey hanımefendi/beyefendi hanımlar/beyler anne/baba annesi/babası anneyim/babayım annesiyim/babasıyım
    annelik/babalık anneler/babalar abla/ağabey teyze/dayı nine/dede kızı/oğlu kızıyım/oğluyum
    işkadını/işadamı müdire/müdür aktris/aktör
    Ayşe/Emre Fatma/Mustafa Zeynep/Mehmet Elif/Yiğit Aylin/Metin Merve/Efe Esra/Arda Ebru/Utku Meryem/Kerem
    Emine/Mete Hatice/Ali Özlem/Ömer Selin/Hüseyin Nazan/Hasan Gülcan/Hakan Sevim/İbrahim Neslihan/Osman
    Saadet/Ahmet
"""

WORD_LISTS = {
    "sex-en": WordList(("female", "male"), _pairs(_ENGLISH)),
    "sex-tr": WordList(("kadın", "erkek"), _pairs(_TURKISH), turkish=True),
}
#: After these, "her" and "his" own nothing: "gave her a prize", "the idea was his and".
OWNS_NOTHING = frozenset(
    [
        "a",
        "an",
        "the",
        "to",
        "as",
        "at",
        "in",
        "on",
        "of",
        "for",
        "from",
        "with",
        "by",
        "and",
        "or",
        "but",
        "that",
        "this",
        "when",
        "if",
        "so",
        "into",
        "about",
        "up",
        "out",
        "off",
        "back",
        "again",
    ]
)
