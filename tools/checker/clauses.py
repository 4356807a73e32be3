"""Groups a sentence's pieces by what they speak of, and says what that is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import takewhile

from ...core.formulas import Binary
from ..linker import Measure, Word
from .pieces import COMPARING, MOVEMENTS, Part, Piece, implied_measure
from .wording import GOVERNING, IMPLIED, NARROWING, NEGATIVE, TELLING

_VERB_ENDINGS = ("ed", "ly", "ing")
_NAMING = (Part.MEASURE, Part.WORD, Part.COMPANY)


@dataclass
class Story:
    """The clauses that tell of one thing: "revenue rose 10% to $5 billion, up from $4.5 billion"."""

    pieces: list[Piece] = field(default_factory=list)
    measure: Measure | None = None
    words: tuple[Word, ...] = ()
    names: tuple[Word, ...] = ()
    """Those that an opening such as "In Europe," gives to all that follows."""

    def of(self, *parts: Part) -> list[Piece]:
        return [piece for piece in self.pieces if piece.part in parts]


def stories(text: str, pieces: Sequence[Piece]) -> list[Story]:
    found: list[Story] = []
    opening: list[Piece] = []
    names: tuple[Word, ...] = ()
    for clause in _clauses(pieces):
        measure, said = _subject(text, clause)
        is_told = _has(clause, Part.AMOUNT)
        is_aside = clause[0].part is Part.COMMENT or (clause[0].value == "(" and bool(measure or said))
        if is_aside and not is_told and not (measure and _moves_itself(clause)):
            kept = [each for each in clause if each.part is Part.PERIOD and each.value.mention]
            (found[-1].pieces if found else opening).extend(kept)
        elif found and not _is_new(clause, measure, said, found[-1]):
            # What follows "faster than sales," goes back to the first subject.
            is_over = (
                len(found) > 1
                and found[-1].pieces[0].part in COMPARING
                and not found[-1].of(Part.AMOUNT)
                and is_told
            )
            story = found[-2 if is_over else -1]
            story.pieces += clause
            story.words += () if is_told else tuple(w for w in said if w.word in NARROWING)
        elif (
            measure
            or is_told
            or (found and _has(clause, Part.COMPANY))
            or (said and _has(clause, *MOVEMENTS))
        ):
            found.append(Story([*opening, *clause], measure, said, names))
            opening = []
        elif said and not any(each.value in GOVERNING for each in clause[:2] if each.part is Part.FILLER):
            found.append(Story([*opening, *clause], None, said, names))
            opening = []
        else:
            opening += clause
            names += tuple(word for word in said if word.narrows)
    return found or [Story(opening)]


def _has(pieces: Sequence[Piece], *parts: Part) -> bool:
    return any(piece.part in parts for piece in pieces)


def _moves_itself(clause: Sequence[Piece]) -> bool:
    """ "As revenue fell" says that it fell; "helped by higher sales" is only an account."""
    parts = [each.part for each in clause if each.part not in (Part.FILLER, Part.COMMENT, Part.COMPANY)]
    return parts[:2] in ([Part.MEASURE, Part.UP], [Part.MEASURE, Part.DOWN])


def _clauses(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    clause: list[Piece] = []
    is_listed = _has(pieces, Part.RESPECTIVELY)
    for at, piece in enumerate(pieces):
        if clause and _opens_clause(clause, piece, pieces[at + 1 :], is_listed):
            yield clause
            clause = []
        clause.append(piece)
    if clause:
        yield clause


def _opens_clause(clause: Sequence[Piece], piece: Piece, rest: Sequence[Piece], is_listed: bool) -> bool:
    following = next((each for each in rest if each.part not in (Part.FILLER, Part.IDLE)), piece)
    if is_listed and piece.value in (",", "and") and _has(rest, Part.RESPECTIVELY):
        return False
    if piece.part is Part.COMMENT:
        is_object = following.part is Part.MEASURE and not _has(rest[:3], *MOVEMENTS)  # "paid as dividends"
        return piece.value != "as" or not (is_object or following.part in (Part.PERIOD, Part.AMOUNT))
    if piece.part is Part.BREAK:
        return True
    if piece.part is Part.AGAINST or piece.part in COMPARING:
        is_other = following.part is Part.COMPANY or (following.part in _NAMING and piece.value != "from")
        is_told = _has(clause, Part.AMOUNT) and following.part is Part.AMOUNT
        is_loss = piece.value == "from" and _has(rest[:4], Part.MEASURE) and _has(rest[:6], Part.AMOUNT)
        return _has(clause, Part.MEASURE, Part.AMOUNT) and (is_other or is_told or is_loss)
    if piece.value == "and":
        ahead = list(takewhile(lambda each: each.part not in (Part.BREAK, Part.COMMENT), rest))
        if clause[-1].part is following.part is Part.MEASURE and not _has(ahead, Part.AMOUNT, *MOVEMENTS):
            return False
        return _has(clause, Part.AMOUNT) or (
            _has(clause, Part.MEASURE) and _has(clause, *MOVEMENTS) and following.part in _NAMING
        )
    is_named = any(
        each.value.key != "cash" if each.part is Part.MEASURE else each.value in IMPLIED for each in clause
    )
    if not (is_named and _has(clause, Part.AMOUNT)):
        return False
    if piece.value in ("on", "or"):
        return following.part is not Part.PERIOD and _has(rest[:5], Part.AMOUNT)
    # Another measure with a figure of its own: "cash flow of $5 million covered capex of $2 million".
    phrase = list(takewhile(lambda each: each.part in _NAMING, [piece, *rest]))
    is_whole = any(piece in whole for whole in wholes([*clause, piece, *rest]))
    is_valued = [each.value for each in rest[len(phrase) - 1 : len(phrase)]] == ["of"] and _has(
        rest[len(phrase) :][:2], Part.AMOUNT
    )
    return _has(phrase, Part.MEASURE) and is_valued and not is_whole


def _is_new(clause: Sequence[Piece], measure: Measure | None, said: Sequence[Word], last: Story) -> bool:
    companies = [each.value for each in clause if each.part is Part.COMPANY]
    if companies and last.of(Part.COMPANY) and companies[0] != last.of(Part.COMPANY)[0].value:
        return True
    is_against = clause[0].part is Part.AGAINST
    if measure:
        is_same = last.measure is not None and measure.key == last.measure.key
        is_loss = is_against and measure.text.lower() in ("loss", "profit")
        return not (is_loss or (is_same and (is_against or not said) and not _has(clause[:1], *COMPARING)))
    if not _has(clause, Part.AMOUNT):
        return bool(said) and clause[0].part in COMPARING
    leading = clause[: next(at for at, each in enumerate(clause) if each.part is Part.AMOUNT)]
    has_own = any(word.narrows for word in said) or (
        _has(leading, Part.WORD) and not all(_is_verb(word.typed) for word in said)
    )
    return has_own and not (is_against and not any(word.typed[0].isupper() for word in said))


def whole_after(pieces: Sequence[Piece], figure: Piece) -> list[Piece]:
    """The words for what a percent is a share of: "17% of total revenue"."""
    after = [each for each in pieces if each.start >= figure.stop]
    is_share = (
        figure.value.unit in ("percent", "ratio")
        and not figure.value.is_points
        and not figure.value.is_multiple
    )
    if not is_share or not after or (after[0].value != "of" and figure.value.unit == "percent"):
        return []
    end = next(
        (at for at, each in enumerate(after) if each.part not in (*_NAMING, Part.FILLER, Part.PERIOD)),
        len(after),
    )
    last = next((at for at, each in enumerate(after[:end]) if each.part is Part.MEASURE), None)
    if last is None and figure.value.unit == "ratio" and after[0].part is Part.COMPANY:
        return after[:1]
    return [] if last is None else after[: last + 1]


def wholes(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Each run of words that names the whole of a share, after a percent or after "as a percentage of"."""
    found = [whole_after(pieces, each) for each in pieces if each.part is Part.AMOUNT]
    for at in (at for at, each in enumerate(pieces) if each.part is Part.SHARE):
        last = next((n for n in range(at, min(at + 6, len(pieces))) if pieces[n].part is Part.MEASURE), at)
        found.append(list(pieces[at + 1 : last + 1]))
    return [each for each in found if each]


def _subject(text: str, clause: Sequence[Piece]) -> tuple[Measure | None, tuple[Word, ...]]:
    others = {each.start for whole in wholes(clause) for each in whole}
    return subject_of(text, [each for each in clause if each.start not in others])


def subject_of(text: str, clause: Sequence[Piece]) -> tuple[Measure | None, tuple[Word, ...]]:
    """The clause's measure and the words that may narrow it."""
    measures = [each for each in clause if each.part is Part.MEASURE]
    verb = implied_measure(clause, text)
    if (
        len(measures) == 1
        and measures[0].value.key == "cash"
        and any(each.value in NEGATIVE for each in clause)
    ):
        measures = []  # Cash that was used is a flow, not the balance.
    if len(measures) > 1 or verb:
        measures = [each for each in measures if each.value.key != "cash"] or measures[: not verb]
    if verb and (not measures or (verb.value.key == "shareholder_returns" and len(measures) > 1)):
        clause = [verb if each.start == verb.start else each for each in clause]
        measures = [verb]
    if not measures:
        if _has(clause, Part.WORD):
            clause = [each._replace(part=Part.WORD) if each.value in TELLING else each for each in clause]
        return None, tuple(_words(text, clause, None))
    figure = next((each for each in clause if each.part is Part.AMOUNT), clause[-1])
    own = next((each for each in measures[::-1] if each.start < figure.start), measures[0])
    distinct = list({each.value.key: each for each in measures}.values())
    between = [each.value for each in clause if distinct[0].stop <= each.start < distinct[-1].start]
    if len(distinct) > 1 and between[-1:] == ["and"] and not _has(clause, Part.RESPECTIVELY):
        total = reduce(
            lambda left, right: Binary("+", left, right), (each.value.formula for each in distinct)
        )
        return Measure(total, text[distinct[0].start : distinct[-1].stop]), tuple(
            _words(text, clause, distinct[0])
        )
    first = (
        measures[0]
        if measures[0].start < figure.start and between[:1] in (["on"], ["of"], ["from"], ["for"])
        else own
    )
    return replace(first.value), tuple(_words(text, clause, first))


def _words(text: str, clause: Sequence[Piece], measure: Piece | None) -> Iterator[Word]:
    """A word narrows if it is a name, or stands in the measure's own phrase. Verbs are dropped."""
    shown = [
        each
        for each in clause
        if each.value not in ("-", "'", "’", "the", "its") and each.part is not Part.PERIOD
    ]
    figure = next((at for at, each in enumerate(shown) if each.part is Part.AMOUNT), len(shown))
    for at, piece in enumerate(shown):
        if piece.part is not Part.WORD or piece.value in NEGATIVE:
            continue
        typed = text[piece.start : piece.stop].removesuffix("'s").removesuffix("’s")
        before = next(
            (each for each in shown[:at][::-1] if each.part is not Part.WORD and each.value != "and"), None
        )
        after = next((each for each in shown[at:] if each.part is not Part.WORD), None)
        is_verb = _is_verb(typed)
        is_name = typed[0].isupper() and (piece.start > 0 or not is_verb)
        is_governed = before is not None and isinstance(before.value, str) and before.value in GOVERNING
        is_attached = measure is not None and (after == measure or (before == measure and not is_verb))
        is_its_own = is_attached or (
            is_governed and measure is not None and measure.start < piece.start and at < figure
        )
        if (
            is_name
            or piece.value in NARROWING
            or (
                is_its_own
                and not typed.endswith("ly")
                and not (is_verb and not is_governed and at + 1 < len(shown) and _is_lone_verb(typed, before))
            )
        ):
            yield Word(piece.value, typed, True)
        elif (not is_verb or (measure is None and not typed.endswith("ly"))) and (
            at < figure or is_governed or measure is None
        ):
            yield Word(piece.value, typed, False)


def _is_verb(typed: str) -> bool:
    """Or an adverb."""
    return typed.lower().endswith(_VERB_ENDINGS) and len(typed) > 4


def _is_lone_verb(typed: str, before: Piece | None) -> bool:
    """ "Acme unveiled revenue of" has a verb where "Acme's deferred revenue" has a qualifier."""
    return typed.endswith("ed") and before is not None and before.part is Part.COMPANY
