"""Cuts a sentence into clauses, and groups those that tell of one thing into a story."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ...core.quantities import is_money
from ..linker import Word
from .pieces import COMPARING, MOVEMENTS, NAMING, Part, Piece, Run
from .subjects import Topic, is_verb, topic_of, wholes, without_wholes
from .wording import GOVERNING, IMPLIED, NARROWING


@dataclass
class Story:
    """As in "revenue rose 10% to $5 billion, up from $4.5 billion"."""

    pieces: Run
    topic: Topic
    names: tuple[Word, ...] = ()
    """Those that an opening such as "In Europe," gives to all that follows."""

    @property
    def comparison(self) -> Piece | None:
        """The "higher than" that sets it against the story before."""
        return self.pieces.head(1).of(*COMPARING).first

    def extend(self, clause: Run, topic: Topic) -> None:
        self.pieces += clause
        if not clause.of(Part.AMOUNT):  # ", on an adjusted basis"
            added = (word for word in topic.words if word.word in NARROWING)
            self.topic = self.topic._replace(words=(*self.topic.words, *added))


def stories(text: str, pieces: Run) -> list[Story]:
    found: list[Story] = []
    opening, names = Run(), ()
    for clause in _clauses(pieces):
        topic = topic_of(text, without_wholes(clause))
        if _is_aside(clause, topic):
            (found[-1].pieces if found else opening).extend(
                p for p in clause.of(Part.PERIOD) if p.value.mention
            )
        elif found and not _is_new(clause, topic, found[-1]):
            # A figure after "faster than sales," goes back to the first subject.
            is_over = found[-1].comparison and clause.of(Part.AMOUNT) and not found[-1].pieces.of(Part.AMOUNT)
            found[-2 if is_over and len(found) > 1 else -1].extend(clause, topic)
        elif found or _has_subject(clause, topic):
            found.append(Story(Run([*opening, *clause]), topic, names))
            opening = Run()
        else:
            opening += clause
            names += tuple(word for word in topic.words if word.narrows)
    return found or [Story(opening, Topic())]


def _is_aside(clause: Run, topic: Topic) -> bool:
    """ "Helped by higher sales" is only an account, where "as revenue fell" says that it fell."""
    is_comment = clause[0].part is Part.COMMENT or (clause[0].value == "(" and any(topic))
    parts = [each.part for each in clause.without(Part.FILLER, Part.COMMENT, Part.COMPANY)]
    is_moving = parts[:2] in ([Part.MEASURE, Part.UP], [Part.MEASURE, Part.DOWN])
    return is_comment and not is_moving and not clause.of(Part.AMOUNT)


def _has_subject(clause: Run, topic: Topic) -> bool:
    if not any(topic) and clause.head(1).says(["at"]):  # "At $5 billion, revenue was flat"
        return False
    is_setting = clause.head(2).says(GOVERNING) and not clause.of(*MOVEMENTS)
    return bool(topic.measure or clause.of(Part.AMOUNT) or (topic.words and not is_setting))


def _is_new(clause: Run, topic: Topic, last: Story) -> bool:
    company, earlier = clause.of(Part.COMPANY).first, last.pieces.of(Part.COMPANY).first
    if company and earlier and company.value != earlier.value:
        return True
    is_against, is_comparing = clause[0].part is Part.AGAINST, clause[0].part in COMPARING
    if topic.measure:
        is_same = last.topic.measure is not None and topic.measure.key == last.topic.measure.key
        is_its_sign = is_against and topic.measure.text.lower() in ("loss", "profit")
        return not (is_its_sign or (is_same and not is_comparing and (is_against or not topic.words)))
    figure = clause.of(Part.AMOUNT).first
    if figure is None:
        return is_comparing and bool(topic.words)
    if is_against:
        return any(word.typed[0].isupper() for word in topic.words)
    has_noun = bool(clause.before(figure).of(Part.WORD)) and not all(is_verb(w.typed) for w in topic.words)
    return has_noun or any(word.narrows for word in topic.words)


def _clauses(pieces: Run) -> Iterator[Run]:
    clause = Run()
    for piece in pieces:
        if clause and _opens_clause(clause, piece, pieces.after(piece)):
            yield clause
            clause = Run()
        clause.append(piece)
    if clause:
        yield clause


def _opens_clause(clause: Run, piece: Piece, rest: Run) -> bool:
    following = (rest.without(Part.FILLER, Part.IDLE).first or piece).part
    if piece.value in (",", "and") and rest.of(Part.RESPECTIVELY):
        return False
    if piece.value == "as" and piece.part is Part.COMMENT:
        is_object = following is Part.MEASURE and not rest.head(3).of(*MOVEMENTS)  # "paid as dividends"
        return not is_object and following not in (Part.PERIOD, Part.AMOUNT)
    if piece.part in (Part.BREAK, Part.COMMENT):
        return True
    if piece.part is Part.AGAINST or piece.part in COMPARING:
        return _opens_comparison(clause, piece, rest, following)
    if piece.value == "and":
        return _opens_conjunct(clause, rest, following)
    is_named = clause.says(IMPLIED) or any(each.value.key != "cash" for each in clause.of(Part.MEASURE))
    return is_named and bool(clause.of(Part.AMOUNT)) and _opens_another(clause, piece, rest, following)


def _opens_comparison(clause: Run, piece: Piece, rest: Run, following: Part) -> bool:
    """Not at "cash from operations", but at "from a loss of $2 million"."""
    is_valued = bool(rest.head(4).of(Part.MEASURE) and rest.head(6).of(Part.AMOUNT))
    is_other = is_valued if piece.value == "from" else following in NAMING
    is_second = following is Part.AMOUNT and bool(clause.of(Part.AMOUNT))
    return bool(clause.of(Part.MEASURE, Part.AMOUNT)) and (is_other or is_second or following is Part.COMPANY)


def _opens_conjunct(clause: Run, rest: Run, following: Part) -> bool:
    """Not between the two parts of "buybacks and dividends"."""
    ahead = Run(takewhile(lambda each: each.part not in (Part.BREAK, Part.COMMENT), rest))
    if clause[-1].part is following is Part.MEASURE and not ahead.of(Part.AMOUNT, *MOVEMENTS):
        return False
    has_moved = clause.of(Part.MEASURE) and clause.of(*MOVEMENTS)
    return bool(clause.of(Part.AMOUNT) or (has_moved and following in NAMING))


def _opens_another(clause: Run, piece: Piece, rest: Run, following: Part) -> bool:
    """A second measure with a figure of its own: "on sales of $5 million", "covered capex of $2 million"."""
    if piece.value in ("on", "or"):
        return following is not Part.PERIOD and bool(rest.head(5).of(Part.AMOUNT))
    if piece.part is Part.AMOUNT:  # "turned earnings of $5 million into $8 million of free cash flow"
        is_sum = is_money(piece.value.unit) and is_money(clause.of(Part.AMOUNT)[-1].value.unit)
        return (
            is_sum
            and rest.head(1).says(["of"])
            and following is Part.MEASURE
            and clause[-1].part is Part.FILLER
        )
    phrase = Run([piece, *rest]).opening(*NAMING)
    if not phrase.of(Part.MEASURE) or any(piece in whole for whole in wholes(Run([*clause, *phrase]))):
        return False
    after = rest.after(phrase[-1])
    return after.head(1).says(["of"]) and bool(after.head(3).of(Part.AMOUNT))
