"""The summary and the report."""

from fractions import Fraction

from evenhand.cake import WHOLE, CakeResult, CutterAnalysis, Prices
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.cake.findings import findings, headline
from evenhand.reports.cake.pictures import Pictures
from evenhand.reports.cake.story import tell
from evenhand.reports.cake.words import PROTOCOL_WORDS, Wording
from evenhand.reports.document import (
    Block,
    Bullets,
    Callout,
    Cell,
    Details,
    Document,
    Noted,
    Paragraph,
    Section,
    Shaded,
    Table,
    Tiles,
)

_SUMMARY_PEOPLE = 12
_SUMMARY_STEPS = 12
_DRAWN_PEOPLE = 12
_DRAWN_STEPS = 30
_LISTED_STEPS = 300
_LISTED_INTERVALS = 200


def summary(result: CakeResult, t: Translator) -> Document:
    words = Wording(result.axis, t)
    blocks: list[Block] = [Paragraph(headline(result, words), "lead"), *_warnings(result, words)]
    blocks.append(_pieces_table(result, words, _SUMMARY_PEOPLE, 4))
    if len(result.people) > _SUMMARY_PEOPLE or any(len(piece) > 4 for piece in result.pieces.values()):
        blocks.append(Paragraph(t("The table is cut short. --report and --json list the pieces in full."), "muted"))
    blocks += findings(result, words)
    if result.trace:
        told: list[Block] = [Bullets([tell(step, result, words) for step in result.trace[:_SUMMARY_STEPS]], True)]
        told += _steps_left(len(result.trace) - _SUMMARY_STEPS, t)
        if result.log:
            told.append(Paragraph(_effort(result, t), "muted"))
        blocks.append(Section(t("Step by step"), told))
    if result.cutter:
        blocks.append(Section(t("The cutter's choice"), [_cutter_sentence(result, result.cutter, words)]))
    if result.price_of_fairness:
        blocks.append(Section(t("The price of fairness"), [_prices_table(result, result.price_of_fairness, words)]))
    blocks += [Paragraph(t(note), "muted") for note in result.notes]
    return Document(_title(result, t), blocks, _subtitle(result, words))


def report(result: CakeResult, t: Translator) -> Document:
    words = Wording(result.axis, t)
    pictures = Pictures(result, words)
    blocks: list[Block] = [
        Paragraph(headline(result, words), "lead"),
        *_warnings(result, words),
        pictures.pieces(),
        _pieces_table(result, words, len(result.people), _LISTED_INTERVALS),
        Paragraph(t("Places and percentages are rounded. The checks, and the pieces in the JSON, are exact."), "muted"),
        *findings(result, words),
        *(Paragraph(t(note), "muted") for note in result.notes),
        _who_values_what(result, words, pictures),
    ]
    if result.protocol:
        blocks.append(Section(t("Step by step"), [*how_it_goes(result, t), *_steps(result, words)], kind="steps"))
    if result.log:
        blocks.append(_queries(result, t, pictures))
    if result.cutter:
        blocks.append(_cutter(result, result.cutter, words, pictures))
    if result.price_of_fairness:
        meaning = t(
            "The total adds up what each piece is worth to its owner. The price of a kind of fairness is the best "
            "total of all, divided by the best total that is fair in that way: a price of 1 means that it costs "
            "nothing."
        )
        blocks.append(
            Section(
                t("The price of fairness"), [Paragraph(meaning), _prices_table(result, result.price_of_fairness, words)]
            )
        )
    return Document(_title(result, t), blocks, _subtitle(result, words))


def _title(result: CakeResult, t: Translator) -> str:
    return t(PROTOCOL_WORDS[result.protocol][0]) if result.protocol else t("A division, checked")


def _subtitle(result: CakeResult, words: Wording) -> str:
    people = personal.named(result.people, words.t)
    return words.t("The cake is {cake}, for {people}.", cake=words.piece(WHOLE), people=people)


def _warnings(result: CakeResult, words: Wording) -> list[Block]:
    t = words.t
    warnings = []
    if result.fell_back:
        warnings.append(
            t(
                "Stretches that someone values at nothing defeated the protocol. This division comes instead from a "
                "linear program, which uses everyone's values."
            )
        )
    if rough := result.approximation:
        warnings.append(
            t(
                "This division is approximate, because some cuts were found by bisection. Each is within 1/{parts} of "
                "the cake's length of its true place. The most that this can cost anyone: {slack}.",
                parts=rough.cut_error.denominator,
                slack=words.share(min(rough.slack, Fraction(1))),
            )
        )
    return [Callout(warning, "unsure") for warning in warnings]


def _pieces_table(result: CakeResult, words: Wording, people: int, intervals: int) -> Table:
    t = words.t
    rows: list[list[Cell]] = []
    for person, value in list(result.utilities.items())[:people]:
        is_simple = 1 < value.denominator < 1000 and not result.approximate
        worth = Noted(words.share(value), str(value) if is_simple else "")
        rows.append([person, words.piece(result.pieces[person], intervals), worth])
    return Table([t("Person"), t("Piece"), t("Worth to them")], rows, text_columns=[1])


def _who_values_what(result: CakeResult, words: Wording, pictures: Pictures) -> Section:
    t, people = words.t, result.people[:_DRAWN_PEOPLE]
    values = {person: result.values_to(person) for person in people}

    def cell(judge: str, owner: str) -> Cell:
        text = words.share(values[judge][owner])
        if judge == owner:
            return Shaded(text, 0.6)
        return Shaded(f"▲ {text}", 0.6, "bad") if values[judge][owner] > values[judge][judge] else text

    headers = [t("In the eyes of"), *(t("Piece of {name}", name=person) for person in people)]
    key = t(
        "Each row is one person's view, in which the whole cake is worth 100%. Their own piece is blue. "
        "A piece that they prefer to their own is red, and marked with ▲."
    )
    blocks: list[Block] = [
        pictures.densities(people),
        Table(headers, [[judge, *(cell(judge, owner) for owner in people)] for judge in people]),
        Paragraph(key, "muted"),
    ]
    if len(people) < len(result.people):
        blocks.insert(0, Paragraph(t("The first {n} people are shown here. The checks cover everyone.", n=len(people))))
    return Section(t("Who values what"), blocks)


def how_it_goes(result: CakeResult, t: Translator) -> list[Block]:
    """The protocol in a paragraph, and the key to its steps' pictures."""
    how: list[Block] = [Paragraph(t(PROTOCOL_WORDS[result.protocol][1]))] if result.protocol else []
    key = t("In the pictures, the cake in play is hatched, and other cake that nobody has yet is grey.")
    return [*how, Paragraph(key, "muted")] if result.log else how


def step_by_itself(result: CakeResult, index: int, t: Translator) -> Section:
    words = Wording(result.axis, t)
    picture = Pictures(result, words).step(index, t("The cake after step {number:d}.", number=index + 1))
    title = t("Step {number:d} of {total:d}", number=index + 1, total=len(result.trace))
    return Section(title, [Paragraph(tell(result.trace[index], result, words)), picture], kind="step")


def _steps(result: CakeResult, words: Wording) -> list[Block]:
    t = words.t
    sentences = [tell(step, result, words) for step in result.trace[:_LISTED_STEPS]]
    blocks: list[Block] = [step_by_itself(result, index, t) for index in range(min(len(sentences), _DRAWN_STEPS))]
    if later := sentences[_DRAWN_STEPS:]:
        rows = [[str(number), sentence] for number, sentence in enumerate(later, _DRAWN_STEPS + 1)]
        blocks.append(
            Details(t("The later steps, in words"), [Table(["#", t("What happens")], rows, text_columns=[1])])
        )
    return blocks + _steps_left(len(result.trace) - _LISTED_STEPS, t)


def _steps_left(count: int, t: Translator) -> list[Block]:
    if count <= 0:
        return []
    return [Paragraph(t.plural("{n} more step is in --json.", "{n} more steps are in --json.", count), "muted")]


def _effort(result: CakeResult, t: Translator) -> str:
    return t(
        "Value queries: {values}. Cut queries: {marks}. Cuts in the final division: {cuts}.",
        values=result.queries["eval"],
        marks=result.queries["cut"],
        cuts=result.cuts,
    )


def _queries(result: CakeResult, t: Translator, pictures: Pictures) -> Section:
    meaning = t(
        "The protocol never sees anyone's values. It only asks what a stretch is worth (a value query), or where to "
        "cut for a given worth (a cut query)."
    )
    figures = {
        t("Value queries"): result.queries["eval"],
        t("Cut queries"): result.queries["cut"],
        t("Cuts in the final division"): result.cuts,
    }
    rows = [[person, t.number(own["eval"]), t.number(own["cut"])] for person, own in result.queries_by_person.items()]
    blocks: list[Block] = [Paragraph(meaning), Tiles([(t.number(n), name, "neutral") for name, n in figures.items()])]
    if len(result.people) <= _DRAWN_PEOPLE:
        blocks.append(pictures.queries(result.people))
    blocks.append(Details(t("Queries by person"), [Table([t("Person"), t("Value queries"), t("Cut queries")], rows)]))
    return Section(t("Questions asked"), blocks)


def _cutter_sentence(result: CakeResult, analysis: CutterAnalysis, words: Wording) -> Paragraph:
    t, (cutter, chooser) = words.t, result.people
    safe = t(
        "The honest cut at {place} guarantees {cutter} half, and no cut guarantees more.",
        place=words.place(analysis.honest_cut),
        cutter=cutter,
    )
    informed = t("Knowing the values of {chooser} would gain nothing.", chooser=chooser)
    if analysis.gain:
        informed = t(
            "Knowing the values of {chooser}, they could cut just short of {place} and keep almost {value}. That "
            "knowledge is worth up to {gain} of the cake.",
            chooser=chooser,
            place=words.place(analysis.informed_cut),
            value=words.share(analysis.informed_value),
            gain=words.share(analysis.gain),
        )
    return Paragraph(f"{safe} {informed}")


def _cutter(result: CakeResult, analysis: CutterAnalysis, words: Wording, pictures: Pictures) -> Section:
    t = words.t
    points = sorted({*(Fraction(tenth, 10) for tenth in range(11)), analysis.honest_cut, analysis.informed_cut})
    rows = [[words.place(x), words.share(analysis.guarantee(x)), words.share(analysis.outcome(x))] for x in points]
    table = Table([t("Where the cut is made"), t("Guaranteed, whoever chooses"), t("Against this chooser")], rows)
    blocks: list[Block] = [
        _cutter_sentence(result, analysis, words),
        pictures.cutter(analysis),
        Details(t("The figures behind the chart"), [table]),
    ]
    return Section(t("The cutter's choice"), blocks)


def _prices_table(result: CakeResult, prices: Prices, words: Wording) -> Table:
    t = words.t
    names = {
        "none": t("Best total"),
        "proportional": t("Best proportional division"),
        "envy_free": t("Best envy-free division"),
    }
    rows = [
        [names[kind], words.share(best.total), t.number(prices.price(kind), 3)] for kind, best in prices.best.items()
    ]
    rows.append([t("This division"), words.share(result.total), ""])
    return Table([t("Kind of division"), t("Total value"), t("Price of fairness")], rows)
