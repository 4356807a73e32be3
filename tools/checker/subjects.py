"""What a clause speaks of: its measure, the words that narrow it, and the whole that it is a share of."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ...core.formulas import Binary
from ...core.quantities import PERCENT, RATIO, is_money
from ..linker import Measure, Word
from ..linker.vocabulary import AUXILIARIES
from .amounts import Amount
from .pieces import NAMING, Part, Piece, Run, measure_of
from .wording import FLOWING, GOVERNING, IMPLIED, NARROWING, NEGATIVE, TELLING

PAYOUT = "shareholder_returns"
_VERB_ENDINGS = ("ed", "ly", "ing")
_UNSEEN = ("-", "'", "’", ".", "the", "its")


class Topic(NamedTuple):
    measure: Measure | None = None
    words: tuple[Word, ...] = ()


def is_verb(typed: str) -> bool:
    """Or an adverb."""
    return typed.lower().endswith(_VERB_ENDINGS) and len(typed) > 4


def whole_after(pieces: Run, figure: Piece) -> Run:
    """What a figure is a share or a multiple of: "17% of its $5 billion of revenue", "twice Acme's"."""
    amount: Amount = figure.value
    after = pieces.after(figure).opening(*NAMING, Part.FILLER, Part.PERIOD, Part.AMOUNT)
    if (sized := after.of(Part.AMOUNT).first) and after.before(sized).says(["and", "or"]):
        after = after.before(sized)
    is_share = amount.unit == PERCENT and not amount.is_points and after.head(1).says(["of"])
    is_multiple = amount.unit == RATIO and not amount.is_multiple
    if is_multiple and not after.of(Part.MEASURE):
        return after.head(1).of(Part.COMPANY)
    if is_share and not after.of(Part.MEASURE) and after.says(["total"]):
        return after
    return _up_to_measure(after) if is_share or is_multiple else Run()


def wholes(pieces: Run) -> list[Run]:
    """The whole of each share, named after its figure or after "as a percentage of"."""
    found = [whole_after(pieces, each) for each in pieces.of(Part.AMOUNT)]
    found += [_up_to_measure(pieces.after(each).head(5)) for each in pieces.of(Part.SHARE)]
    return [each for each in found if each]


def _up_to_measure(pieces: Run) -> Run:
    """With its size, as in "revenue of $5 billion"."""
    measure = pieces.of(Part.MEASURE).first
    if measure is None:
        return Run()
    rest = pieces.after(measure).head(2)
    is_sized = rest.says(["of"]) and any(is_money(each.value.unit) for each in rest.of(Part.AMOUNT))
    return Run([*pieces.before(measure), measure, *(rest if is_sized else ())])


def without_wholes(clause: Run) -> Run:
    others = [piece for whole in wholes(clause) for piece in whole]
    return Run(piece for piece in clause if piece not in others)


def topic_of(text: str, clause: Run) -> Topic:
    clause = _with_measures_settled(text, clause)
    measures = clause.of(Part.MEASURE)
    if not measures:
        if clause.of(Part.WORD):
            clause = Run(each._replace(part=Part.WORD) if each.value in TELLING else each for each in clause)
        return Topic(None, tuple(_qualifiers(text, clause, None)))
    first, last = measures[0], measures[-1]
    distinct = {each.value.key: each.value.formula for each in measures}
    between = clause.after(first).before(last)
    if len(distinct) > 1 and Run(between[-1:]).says(["and"]) and not clause.of(Part.RESPECTIVELY):
        total = reduce(lambda left, right: Binary("+", left, right), distinct.values())
        return Topic(Measure(total, text[first.start : last.stop]), tuple(_qualifiers(text, clause, first)))
    leading = measures.before(clause.of(Part.AMOUNT).first or clause[-1])
    is_head = between.head(1).says(["on", "of", "from", "for"])  # "interest on debt"
    own = leading[-1] if leading and not is_head else first
    return Topic(own.value, tuple(_qualifiers(text, clause, own)))


def _with_measures_settled(text: str, clause: Run) -> Run:
    """A verb such as "earned" may name the measure. Cash that is spent or used is not the cash balance."""
    verb = next((each for each in clause if each.value in IMPLIED), None)
    measures = clause.of(Part.MEASURE)
    if verb or len(measures) > 1 or clause.says(NEGATIVE | FLOWING):
        measures = Run(each for each in measures if each.value.key != "cash") or measures[1:]
    if verb and (not measures or (IMPLIED[verb.value] == PAYOUT and len(measures) > 1)):
        named = measure_of(IMPLIED[verb.value], text[verb.start : verb.stop])
        measures = [verb._replace(part=Part.MEASURE, value=named)]
    kept = {each.start: each for each in measures}
    return Run(
        kept.get(each.start, each._replace(part=Part.IDLE) if each.part is Part.MEASURE else each)
        for each in clause
    )


def _qualifiers(text: str, clause: Run, measure: Piece | None) -> Iterator[Word]:
    """A word narrows if it is a name or stands in the measure's own phrase. Others only may."""
    shown = Run(each for each in clause.without(Part.PERIOD) if each.value not in _UNSEEN)
    for piece in (each for each in shown.of(Part.WORD) if each.value not in NEGATIVE):
        typed = text[piece.start : piece.stop].removesuffix("'s").removesuffix("’s")
        before = Run(each for each in shown.before(piece).without(Part.WORD) if each.value != "and")
        is_governed, is_leading = Run(before[-1:]).says(GOVERNING), not before.of(Part.AMOUNT)
        is_name = typed[0].isupper() and (piece.start > 0 or not is_verb(typed))
        is_in_phrase = measure is not None and (
            _is_attached(typed, measure, before.last, shown.after(piece).without(Part.WORD).first)
            or (before.last == measure and _is_noun(typed, is_leading, shown.after(piece)))
            or (is_governed and is_leading and measure in before)
        )
        if is_name or piece.value in NARROWING or (is_in_phrase and not typed.endswith("ly")):
            yield Word(piece.value, typed, True)
        elif not typed.endswith("ly") and (
            measure is None or ((is_leading or is_governed) and not is_verb(typed))
        ):
            yield Word(piece.value, typed, False)


def _is_attached(typed: str, measure: Piece, before: Piece | None, after: Piece | None) -> bool:
    """ "Deferred revenue" has a qualifier where "Acme unveiled revenue" has a verb."""
    return after == measure and not (
        typed.endswith("ed") and before is not None and before.part is Part.COMPANY
    )


def _is_noun(typed: str, is_leading: bool, rest: Run) -> bool:
    """After a measure: "inventory writedowns were $5 million", but not "inventory crept past $5 million"."""
    is_linked = rest.head(1).says({*AUXILIARIES, *GOVERNING}) or rest.head(1).without(
        Part.FILLER, Part.AMOUNT
    )
    is_telling = is_leading and rest.head(2).of(Part.AMOUNT) and not (is_linked or typed.endswith("s"))
    return not (is_verb(typed) or is_telling)
