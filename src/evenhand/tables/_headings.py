"""What a column's heading says that it holds, where that is about a person rather than their answer."""

import re
from collections.abc import Sequence
from typing import Literal

from evenhand.tables._folding import fold
from evenhand.tables._numbers import is_number

Holding = Literal["name", "first name", "surname", "id", "address", "time"]

_PERSON = "person|student|pupil|heir|employee|staff|member|participant|respondent|candidate|applicant|tenant|reviewer"
_KISI = "kişi|öğrenci|mirasçi|çalişan|personel|üye|katilimci|aday|kiraci"
#: A parent may fill in the form for them.
_CHILD = (
    r"(your )?(child|pupil|student|son( or)? daughter|daughter( or)? son)( s)?|öğrenci(nin|nizin)?|çocu(k|ğun|ğunuzun)"
)
_NAME_OF_CHILD = rf"({_CHILD}) ((full )?name|adi?(( ve)? soyadi?)?|ismi)|(full )?name of (the )?({_CHILD})"
# Whole headings, so that an address book, a telephone or Chanel No 5 stays a good.
_HEADINGS: dict[Holding, str] = {
    "first name": f"(your |({_CHILD}) )?((first|given) name|forename)|ad|adi|adiniz",
    "surname": f"(your |({_CHILD}) )?((last|family) name|surname|soyadi?)|soyadiniz",
    "name": rf"(what is |what s )?(your )?(({_PERSON}) )?(full )?name( and surname| surname)?|{_PERSON}|who|{_KISI}"
    rf"|(({_KISI}) )?(ad|adi|adiniz) (ve )?(soyad|soyadi|soyadiniz)|({_KISI}) adi|isim|isminiz|isim soyisim"
    rf"|{_NAME_OF_CHILD}",
    "id": rf"(.* )?(id|uuid|number|numarasi|numaraniz)|(({_PERSON}|{_KISI}|id|matric\w*|reg\w*|roll|serial|item|lot"
    r"|phone|sira|sicil|okul|telefon|(tc |t c )?kimlik) )?(no|nr|num|#)|numara|tckn|kimlik|index|row ?(id|nr)|level 0",
    "address": r"(.* )?(address|adres|adresi|adresiniz)|(your )?(e ?mail|e ?posta)|username|kullanici adi"
    r"|post ?code|zip( code)?|posta kodu",
    "time": r"time ?stamp|zaman damgasi|date|tarih|(submitted|created|updated)( at| on)?|date (submitted|created)"
    r"|(start|end|completion|submission|recorded|last modified) (time|date)"
    r"|(başlangiç|tamamlama|bitiş|son değiştirme) (saati|zamani|tarihi)",
}
_PLACEHOLDER = re.compile(r"Unnamed: \d+(\.\d+)?|_duplicated_\d+|__UNNAMED__\d+|\.\.\.\d+|([Cc]olumn|Sütun)\d+|nan")
_TELEPHONE = re.compile(r"(tele|mobile |cell )?phone|mobile|tel|cell|gsm|cep( tel)?|(cep )?telefonu?")
_STAMPED = re.compile(
    r"\d{4}|\d[:/-]\d|\d\.\d+\.|(?i:\d[ .-]*[^\W\d]{3,9}[ .,-]+\d|^[^\W\d]{3,9}[ .-]+\d|\d[ -][^\W\d]{3}$)"
)
_DIALLED = re.compile(r"[+0][\d ()-]{7,}|[\d ()-]{10,}")
_DECIDED_ABOUT = (
    f"{_PERSON}|{_KISI}|patient|customer|client|user|borrower|subject|defendant|household|account|driver|"
    "hasta|müşteri|kullanici|sicil|hane|hesap"
)
_PERSONS_ID = re.compile(
    rf"(({_DECIDED_ABOUT}) ?)?(id|uuid|identifier)|({_DECIDED_ABOUT}) ?(no|nr|num|number|key|numarasi|numaraniz|#)|"
    r"ssn|mrn|tckn|(t ?c )?kimlik( no| numarasi)?|(nhs|medical record|social security) (no|number)"
)
_KIND_OF_GOOD = re.compile(
    r"(name of )?(item|good|asset|object|thing|possession|belonging|heirloom|chattel|lot|course|section|project|room"
    r"|bedroom|chore|task|shift|job|club)s?( name| description)?|propert(y|ies)( name)?|dut(y|ies)"
    r"|description|estate|inventory"
    r"|(mal|eşya|varlik|mülk|taşinmaz|kalem|ders|proje|oda|iş|görev|vardiya)(l[ae]r| adi)?|miras|tereke"
)
#: In a table's corner, these may be what chooses.
_FURTHER_GOODS = ("paper", "submission", "topic", "module", "place", "plot", "konu", "bildiri", "parsel")
COMMON_GOODS = re.compile(
    r"(\w+ )?(house|cottage|flat|apartment|land|farm|shop|car|boat|piano|painting|ring|watch|jewell?e?ry|furniture|sofa"
    r"|table|books|savings|room|bedroom|dishes|laundry|bins|ev|daire|arsa|tarla|dükkan|araba|piyano|tablo|yüzük|oda"
    r"|dresser|chairs?|desk|wardrobe|bed|lamp|clock|mirror|vase|quilt|rug|necklace|bike|bicycle|guitar|tv|bisiklet|gitar"
    r"|big|small|box|balkonlu|arka|ön|büyük|küçük"
    r"|attic|loft|basement|front|back|garden|master|ensuite|upstairs|downstairs|salon|dolap|sandalye|koltuk|ayna|vazo)"
    r"( \d+)?"
)
_PEOPLE = rf"people|cases|records|({_DECIDED_ABOUT})s"
_COUNT = re.compile(
    rf"n|counts?|cnt|count star|freq|frequency|head ?count|total( count)?|((n|num|number|no|#|count|total)( of)? )?"
    rf"({_PEOPLE})|({_PEOPLE}|{_DECIDED_ABOUT}) count|sayi|adet|frekans|toplam"
    rf"|({_DECIDED_ABOUT}|başvuru|başvuran) sayisi"
)
_EVERYBODY = re.compile(
    r"((all|total|number of|no of|toplam|tüm) )?(applica(nts?|tions?)|applied|candidates|başvur(u|an)(lar)?|aday(lar)?)"
    r"( received| sayisi)?|total|all|toplam"
)
_REMARKS = re.compile(r"((any|other|further|your) )*(notes?|remarks?|comments?)|not(lar)?|(açiklama|yorum)(lar)?")
_CODED = (
    "job|occupation|department|dept|division|branch|store|site|office|location|region|state|county|district|tract|msa"
    "|industry|sector|school|meslek|departman|bölüm|şube|bölge|il|ilçe|sektör|okul"
)
_CODE = re.compile(rf"(.* )?(code|id|kod|kodu)|(zip|post|job)code|zip|fips|naics|isco|({_CODED})( no| number)?")
# Whole names, so that "no default" is none.
_SETBACKS = {
    "default": r"(is |has |loan )?(default(ed|er)?|charged? ?off|written off|delinquent|bad loan)( flag| ind| \d+ ?m)?"
    r"|(not|never) (repaid|paid back)|non ?(repayment|performing)|temerrüt|batik|geri öden?medi",
    "risk": r"pd( score| \d+ ?m)?|(p|proba?|probability|risk)( of)? (default|fraud|recid\w*|reoffen\w+)"
    r"|(default|fraud|recid\w*|reoffen\w+|flight) (proba?|probability|risk( score)?)|fraud score"
    r"|(temerrüt|dolandiricilik|sahtecilik) (olasiliği|riski)",
    "misfortune": r"(is |has |was |two year )?(violent )?(recid\w*|reoffen\w+|rearrest\w*|fraud\w*|(paid )?late|bad"
    r"|(in )?arrears|failed to appear|missed payments?|default \w+( \w+)*)( flag| ind)?|gecikti|dolandiricilik",
}
_NOT = r"(not |no |non ?|never |un|in|dis)"
# Turkish verbs are given as stems, which take one of these endings, or its negative.
_DID, _DID_NOT = r"([dt]i|[ae]n|mi[şs])", r"m[ae](di|y[ae]n|mi[şs])"
#: By what they tell a person: words, and Turkish stems. Being selected, at 0, may be for a job or for a search.
_DECISIONS = {
    1: (
        "approved?|approval|hired?|accept(ed)?|granted|promoted|short ?listed|offer(ed)?|awarded|funded|pass(ed)?"
        "|successful|onay(li)?|kabul|olumlu|ba[şs]arili",
        "onaylan|i[şs]e alin|kabul edil|terfi et",
    ),
    0: ("selected|chosen|eligible|qualified|uygun", "se[çc]il"),
    -1: (
        "declined?|den(y|ied|ial)|reject(ed|ion)?|refus(ed|al)|turned down|adverse( action)?|fail(ed)?"
        "|flagged|(screened|filtered|knocked) out|knock ?out|terminated|fired|laid off|lay ?off"
        "|detained|remanded|incarcerated|jailed|imprisoned|evicted|deported|expelled"
        "|re[dt]|olumsuz|ba[şs]arisiz|tutuklu",
        "reddedil|elen|i[şs]ten [çc]ikaril|kovul|tutuklan",
    ),
}
_AROUND_A_DECISION = re.compile(
    r"^((is|was|got|auto|loan|application|applicant|candidate|credit|job|bail|parole|claim|visa|appeal|benefit"
    r"|request|mortgage|pretrial|otomatik|kredi|ba[şs]vuru) )+"
    r"| (flag|ind|yn|mi)$"
)
_HARM = re.compile(
    r"\b(search|frisk|audit|inspect|investigat|screening|warrant|arrest|det(ain|ention)|evict|foreclos|deport|removal"
    r"|sanction|penalt|suspen|dismiss|terminat|layoff|redundan|fraud|arama|denetim|tutuklama|haciz|ceza)"
)


def names_a_child(heading: str) -> bool:
    """Whether a heading of names says that they are the pupils', as “Child's surname” does."""
    return bool(re.search(rf"\b({_CHILD})\b", heading_words(heading))) and " " in heading_words(heading)


def names_a_persons_id(heading: str) -> bool:
    return bool(_PERSONS_ID.fullmatch(heading_words(heading)))


def names_an_id(heading: str) -> bool:
    """Of a person, or of anything else."""
    words = heading_words(heading)
    return names_a_persons_id(heading) or words.endswith((" id", " uuid")) or bool(re.fullmatch(_DECIDED_ABOUT, words))


def names_a_places_id(heading: str) -> bool:
    """Of a branch, a job or the like, which many people share."""
    return bool(
        re.fullmatch(rf"(.* )?({_CODED}|ward|facility|hospital|prison|unit|team|class) id", heading_words(heading))
    )


def says_whose_id(heading: str) -> bool:
    """Whether it is a person's and says so. A bare “id” more often numbers the rows."""
    words = heading_words(heading)
    bare = words in ("id", "uuid", "identifier")
    return (names_a_persons_id(heading) and not bare) or bool(re.fullmatch(_DECIDED_ABOUT, words))


def names_a_good(heading: str) -> bool:
    return bool(_KIND_OF_GOOD.fullmatch(heading_words(heading)))


def may_name_a_good(heading: str) -> bool:
    return names_a_good(heading) or heading_words(heading) in _FURTHER_GOODS


def is_placeholder(heading: str) -> bool:
    """Whether pandas, Polars, DuckDB, R or Excel made it up for a column that had none."""
    return bool(_PLACEHOLDER.fullmatch(heading))


def are_made_up(headings: Sequence[str]) -> bool:
    """Whether a program numbered them, as pandas does from 0, R from V1, and Polars from column_0 or column_1."""
    series = (("", 0), ("V", 1), ("X", 1), ("column_", 0), ("column_", 1), ("column", 0))
    return any(list(headings) == [f"{stem}{first + at}" for at in range(len(headings))] for stem, first in series)


def names_an_index(heading: str) -> bool:
    """Whether pandas or readr made it up for a frame's row numbers."""
    return bool(re.fullmatch(r"Unnamed: 0(\.\d+)?|__index_level_\d+__|level_0|\.\.\.1", heading))


def names_a_count(heading: str) -> bool:
    """Whether it could plainly be a number of people. A count of anything else, such as “priors count”, is not."""
    return bool(_COUNT.fullmatch(heading_words(heading)))


def names_everybody(label: str) -> bool:
    """Whether a value beside “Hired” is such as “Applied”, which the hired did too."""
    return bool(_EVERYBODY.fullmatch(heading_words(label)))


def names_remarks(heading: str) -> bool:
    """Whether a column is for people's own words. “Bank notes” is not."""
    return bool(_REMARKS.fullmatch(heading_words(heading)))


def names_a_code(heading: str) -> bool:
    """Whether its whole numbers would be names of things, and no amounts.

    >>> [names_a_code(name) for name in ("JobCode", "dept", "job_level", "lines of code")]
    [True, True, False, False]
    """
    words = heading_words(heading)
    return bool(_CODE.fullmatch(words)) and not words.endswith(" of code")


def names_a_setback(kind: Literal["default", "risk", "misfortune"], name: str) -> bool:
    """Whether a heading or a value plainly says: defaulted, the chance of that or of fraud, or went wrong."""
    return bool(re.fullmatch(_SETBACKS[kind], heading_words(name)))


def names_repayment(name: str) -> bool:
    pattern = r"(is |has |loan )?(repaid|paid (back|off|in full)|fully paid|good (payer|loan|credit))|geri öden?di"
    return bool(re.fullmatch(rf"{pattern}|{_NOT}default(ed)?", heading_words(name)))


def favour_named(name: str, under: str = "") -> int:
    """1 for a decision that is plainly good news, -1 for plainly bad news, or else 0. A value is ``under`` a heading.

    >>> [favour_named(name) for name in ("hired", "Not Selected", "selected", "reddedilmedi")]
    [1, -1, 0, 1]
    >>> favour_named("granted", under="eviction")
    0
    """
    if _HARM.search(heading_words(under)):
        return 0
    words = _AROUND_A_DECISION.sub("", heading_words(name))
    for favour, (plain, stems) in _DECISIONS.items():
        if re.fullmatch(rf"{plain}|({stems}){_DID}", words):
            return favour
        if re.fullmatch(rf"{_NOT}({plain})|({plain}) de[ğg]il|({stems}){_DID_NOT}", words):
            return -favour or -1
    return 0


def heading_words(heading: str) -> str:
    """A heading as plain folded words: “StudentID:” and “student_id” are both “student id”."""
    return " ".join(re.findall(r"[^\W_]+|#", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))))


def holding(heading: str, cells: Sequence[str]) -> Holding | None:
    """None for a column of answers."""
    words = heading_words(heading)
    # Answering the e-mail is a chore too.
    if re.fullmatch("e ?mail|e ?posta", words) and any(map(_is_a_cost, cells)) and "@" not in "".join(cells):
        return None
    if _TELEPHONE.fullmatch(words):
        return "address" if all(_DIALLED.fullmatch(cell) for cell in cells if cell) else None
    found = next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None)
    # “Tarih” is History too, and no date is written as 3, “yes” or “1st choice”.
    return None if found == "time" and any(cells) and not any(map(_STAMPED.search, cells)) else found


def _is_a_cost(cell: str) -> bool:
    return is_number(cell) or bool(re.match(r"\d+[:., ]|\d+(h|min)|PT?\d", cell))
