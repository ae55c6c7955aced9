"""Common first names, by which a family is known in a table's header.

Model-written, and without those that are also things or makes, such as Ruby, Rose, İnci and Mercedes.
"""

from evenhand.tables._headings import heading_words

_ENGLISH = """
    aaron abigail adam aisha alan alex alexander alice alison amanda amelia amy ana andrea andrew andy angela ann anna
    anne annie anthony barbara ben benjamin beth betty bob brenda brian bruno carl carla carlos carol caroline catherine
    charles charlie charlotte chloe chris christine christopher claire clara colin dan daniel dave david deborah debbie
    dennis diana diane donna dorothy ed edward eleanor elena eli elizabeth ella ellen emily emma eric ethan eva eve
    fatima fiona frank fred gary george gina graham greg hannah harry helen henry ian isaac isabel jack jacob jake james
    jamie jan jane janet jason jean jeff jen jennifer jenny jessica jill jim jo joan joe john jon jonathan jose joseph
    josh joshua juan judith judy julia julie karen kate katie keith ken kevin kim laura lauren leo liam linda lisa liz
    louise lucas lucy luis luke maggie margaret maria marie mark martha martin mary matt matthew megan melissa mia
    michael michelle mike mohammed nancy natalie nathan neil nick nicola nicole nina noah nora oliver olivia omar oscar
    pam pat patricia patrick paul paula pete peter phil philip priya rachel rahul raj rebecca richard rob robert roger
    ruth ryan sally sam samuel sandra sara sarah scott sean sharon simon sofia sophie stephen steve steven sue susan ted
    thomas tim tina tom tony william zoe
    mum mom mother dad father sister brother son daughter aunt auntie uncle cousin niece nephew wife husband me
"""
_TURKISH = """
    abdullah ahmet ali arda aslı ayça aylin aysel ayşe ayşegül barış berk berna burak burcu büşra can canan cem cemal
    ceren derya dilek ebru ece eda elif emine emre eren esra fatih fatma ferhat figen furkan gamze gizem gökhan gülsüm
    hakan halil hasan hatice hülya hüseyin ibrahim irem ismail kaan kadir kemal kerem leyla mehmet melek meltem mert
    merve meryem metin murat mustafa nazlı nur oğuz okan onur orhan osman ömer özge özlem pınar ramazan recep seda
    selim selin sema serkan sevgi sevim sibel sinan songül süleyman şule tolga tuğba uğur veli volkan yasemin yusuf
    zehra zeynep
    anne annem baba babam abla ablam abi abim ağabey amca amcam teyze teyzem hala halam dayı dayım yeğen
"""
_NAMES = frozenset(heading_words(_ENGLISH + _TURKISH).split())


def has_given_name(words: str) -> bool:
    """Whether the words of a heading start or end with one, and are not of a thing such as “Anna's ring”.

    >>> [has_given_name(heading_words(name)) for name in ("AYŞE", "Ann Smith", "Dr Omar", "Anna's ring", "Sofa")]
    [True, True, True, False, False]
    """
    parts = words.split()
    return 0 < len(parts) <= 2 and "s" not in parts and not _NAMES.isdisjoint(parts)
