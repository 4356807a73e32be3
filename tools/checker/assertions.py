"""What a sentence asserts: each figure with its role, subject and period, and each direction or comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from ...core.catalogue import Catalogue
from ...core.quantities import PERCENT, RATIO, is_money, is_per_share
from ...core.words import words
from ..figures.lookup import is_idle
from ..figures.request import Subject
from ..linker import Company, Measure, When, Word
from ..linker.vocabulary import AUXILIARIES
from .amounts import Amount
from .clauses import Story, stories, subject_of, whole_after, wholes
from .dating import Dates
from .pieces import COMPARING, DIRECTIONS, MOVEMENTS, Part, Piece, measure_of
from .wording import NEGATIVE, PACE, PER_SHARE

_SKIPPED = (Part.FILLER, Part.IDLE, Part.YEARLY, Part.SEQUENTIAL, Part.POOLED)


class Role(Enum):
    LEVEL = auto()
    CHANGE = auto()
    """Against another period, or against `other`. With no amount, only its direction is asserted."""
    COMPOUND = auto()


class Context(NamedTuple):
    """What earlier sentences and headings have settled."""

    company: Company | None = None
    when: When | None = None
    measure: Measure | None = None
    words: tuple[Word, ...] = ()


@dataclass(frozen=True)
class Assertion:
    text: str
    role: Role
    subjects: tuple[Subject, ...]
    """What it could be about, likeliest first."""
    when: When | None
    amount: Amount | None = None
    base: When | None = None
    direction: Part | None = None
    whole: Subject | None = None
    """What the subject is taken as a share of."""
    other: Subject | None = None
    is_negative: bool = False
    """The subject is spoken of as a loss or an outflow."""
    is_unreal: bool = False
    is_pooled: bool = False
    is_guessed: bool = False
    """The sentence does not itself name one subject."""
    is_sequential: bool = False
    years: int = 0


def read(
    text: str, pieces: Sequence[Piece], context: Context, catalogue: Catalogue
) -> tuple[list[Assertion], Context]:
    """The sentence's assertions, and the context that it leaves for the next."""
    told = stories(text, pieces)
    dates = Dates(pieces, context.when)
    named = [each.value[0] for each in pieces if each.part is Part.COMPANY and len(each.value) == 1]
    if named and named[0] != context.company:
        context = Context(named[0], context.when)
    tellings: list[_Telling] = []
    for story in told:
        earlier = tellings[-1].context if tellings else context
        tellings.append(_Telling(text, story, earlier, dates, catalogue, is_first=not tellings))
    found: list[Assertion] = []
    for telling, following in zip(tellings, [*tellings[1:], None], strict=True):
        found += telling.assertions(following)
    unreal = min((each.start for each in pieces if each.part is Part.UNREAL), default=None)
    found = [
        replace(each, is_unreal=unreal is not None and (not each.amount or each.amount.start > unreal))
        for each in found
    ]
    last = tellings[0].context
    return _respectively(found, pieces), last._replace(when=dates.first or context.when)


def _respectively(found: list[Assertion], pieces: Sequence[Piece]) -> list[Assertion]:
    """Deal the listed periods, measures or companies out to the listed figures."""
    if not any(each.part is Part.RESPECTIVELY for each in pieces):
        return found
    figures = [each for each in found if each.amount]
    measures, companies = (
        [each.value for each in pieces if each.part is part] for part in (Part.MEASURE, Part.COMPANY)
    )
    whens = Dates(pieces, None).listed()
    dealt = []
    for at, each in enumerate(figures):
        each = replace(each, role=figures[0].role, direction=figures[0].direction)
        if len(whens) == len(figures):
            dealt.append(replace(each, when=whens[at], base=None))
        elif len(measures) == len(figures):
            dealt.append(
                replace(each, subjects=tuple(replace(s, measure=measures[at]) for s in each.subjects))
            )
        elif len(companies) == len(figures):
            dealt.append(
                replace(each, subjects=tuple(replace(s, company=companies[at][0]) for s in each.subjects))
            )
        else:
            dealt.append(replace(each, subjects=()))
    return dealt


class _Telling:
    """One story, with what it leaves unsaid filled in from those before it."""

    def __init__(
        self, text: str, story: Story, earlier: Context, dates: Dates, catalogue: Catalogue, is_first: bool
    ) -> None:
        self._text, self._story, self._dates, self._catalogue = text, story, dates, catalogue
        self._telling = [each for each in story.pieces if each.part not in _SKIPPED]
        named = story.of(Part.COMPANY)
        company = earlier.company if not named else named[0].value[0] if len(named[0].value) == 1 else None
        carried = earlier.words if company == earlier.company and not (named and is_first) else ()
        self._topics = list(_topics(story, earlier._replace(words=carried), is_first))
        self.context = Context(company, None, *(self._topics[0] if self._topics else (None, ())))
        keys = {each.value.key for each in story.of(Part.MEASURE)} - {"cash"}
        shares = {
            each.value.key for whole in wholes(story.pieces) for each in whole if each.part is Part.MEASURE
        }
        is_one = (
            len(keys - shares) < 2
            or story.measure is None
            or story.measure.key in (None, "shareholder_returns")
        )
        self._is_guessed = not (story.measure or story.words) or not (is_one or story.of(Part.RESPECTIVELY))
        self._is_growth = bool(story.of(Part.GROWTH))

    def subjects(self, amount: Amount | None = None) -> tuple[Subject, ...]:
        company = self.context.company
        return (
            tuple(Subject(company, _per_share(m, amount), said) for m, said in self._topics)
            if company
            else ()
        )

    @property
    def when(self) -> When | None:
        figures = self._story.of(Part.AMOUNT)
        return self._figure(figures[0]).when if figures else self._dates.main(self._story.pieces, None)

    def assertions(self, following: "_Telling | None") -> Iterator[Assertion]:
        story = self._story
        comparison = following._comparison() if following else None
        told = [self._figure(piece) for piece in story.of(Part.AMOUNT)]
        if comparison and following and following.subjects():
            gap = (
                told.pop()
                if told and told[-1].role is Role.CHANGE and self._telling[-1].part is Part.AMOUNT
                else None
            )
            text = self._text[comparison.start : following._story.pieces[-1].stop].rstrip(".")
            compared = replace(
                gap
                or replace(self._assertion(text, Role.CHANGE, told[0].amount if told else None), amount=None),
                direction=comparison.part,
            )
            other = following.subjects(next((each.value for each in following._story.of(Part.AMOUNT)), None))[
                0
            ]
            is_about_pace = comparison.value in PACE
            yield replace(
                compared,
                other=other,
                base=following.when,
                subjects=() if is_about_pace else compared.subjects,
            )
        yield from told
        asserted = {each.direction for each in told if each.role is not Role.LEVEL}
        for piece in self._own_directions()[:1]:
            is_known = told or (self.context.measure and story.measure)
            if is_known and not asserted and not self._is_growth and not story.of(Part.COMPOUND):
                levels = [each for each in told if each.role is Role.LEVEL]
                moved = self._assertion(
                    self._text[piece.start : piece.stop], Role.CHANGE, levels[0].amount if levels else None
                )
                yield self._between(replace(moved, amount=None, direction=piece.part), levels)

    def _between(self, moved: Assertion, levels: Sequence[Assertion]) -> Assertion:
        """ "Rose from $4 million in 2020 to $6 million in 2022" compares the two periods that it names."""
        periods = list(dict.fromkeys(each.when for each in levels))
        moved = replace(
            moved, is_negative=all(each.is_negative for each in levels) if levels else moved.is_negative
        )
        return (
            replace(moved, when=periods[1], base=periods[0])
            if len(periods) == 2 and not moved.base and periods[0]
            else moved
        )

    def _comparison(self) -> Piece | None:
        first = self._story.pieces[0]
        return first if first.part in COMPARING else None

    def _own_directions(self) -> list[Piece]:
        """Not the "higher" of "on higher prices", nor one that compares this story with the one before."""
        pieces = self._story.pieces
        return [
            piece
            for at, piece in enumerate(pieces)
            if piece.part in DIRECTIONS and piece != self._comparison()
            if not any(each.part is Part.WORD for each in pieces[at + 1 : at + 2])
            or piece.part not in COMPARING
        ]

    def _assertion(self, text: str, role: Role, amount: Amount | None = None) -> Assertion:
        story, pieces = self._story, self._story.pieces
        figure = next((each for each in story.of(Part.AMOUNT) if each.value == amount), None)
        shared = next(iter(wholes(pieces)), []) if story.of(Part.SHARE) else []
        return Assertion(
            text,
            role,
            self.subjects(amount),
            self._dates.main(pieces, figure),
            amount,
            self._dates.base(pieces, figure),
            whole=self._whole(shared),
            is_negative=self._is_negative(figure),
            is_pooled=bool(story.of(Part.POOLED) or (story.of(Part.YEARS) and role is Role.LEVEL)),
            is_guessed=self._is_guessed,
            is_sequential=bool(story.of(Part.SEQUENTIAL)),
            years=next((each.value for each in story.of(Part.YEARS)), 0),
        )

    def _whole(self, pieces: Sequence[Piece]) -> Subject | None:
        company = next((each.value[0] for each in pieces if each.part is Part.COMPANY), self.context.company)
        measure, said = subject_of(self._text, pieces) if pieces else (None, ())
        return Subject(company, measure or self.context.measure, said) if pieces and company else None

    def _is_negative(self, figure: Piece | None) -> bool:
        """By the words since the figure before, or else by the first figure's."""
        figures = self._story.of(Part.AMOUNT)
        levels = [each for each in figures if figure and each.start < figure.start]
        turns = [
            each.start
            for each in self._story.of(Part.AGAINST, Part.TO, Part.BREAK)
            if figure and each.start < figure.start
        ]
        start = max([levels[-1].stop, *turns]) if levels else self._story.pieces[0].start
        after = [each for each in self._telling if figure and each.start >= figure.stop][:1]
        stop = max(
            [
                figure.stop if figure else self._story.pieces[-1].stop,
                *(each.stop for each in after if each.part in (Part.MEASURE, Part.WORD)),
            ]
        )
        said = set(words(self._text[start:stop]))
        if not said.isdisjoint(NEGATIVE):
            return True
        is_restated = not said.isdisjoint({"profit", "income", "earning", "positive", "inflow", "gain"})
        return bool(levels) and not is_restated and self._is_negative(figures[0])

    def _figure(self, piece: Piece) -> Assertion:
        amount: Amount = piece.value
        before, after = self._neighbours(piece)
        typed = self._text[piece.start : piece.stop]
        whole = self._whole(whole_after(self._story.pieces, piece))
        is_rate = amount.unit == PERCENT and not whole and not self._is_percent()
        if is_rate and self._story.of(Part.COMPOUND):
            return self._assertion(typed, Role.COMPOUND, amount)
        is_prior = self._is_prior(piece)
        if not whole and (self._is_change(piece, before, after) or (is_rate and self._moves(amount))):
            change = replace(
                self._assertion(typed, Role.CHANGE, amount), direction=self._direction(piece, after)
            )
            is_earlier = is_prior and is_rate and self._is_growth
            return replace(change, when=self._prior(piece), base=None) if is_earlier else change
        level = self._assertion(typed, Role.LEVEL, amount)
        if amount.unit == PERCENT:
            earlier = (
                whole_after(self._story.pieces, each) for each in self._story.of(Part.AMOUNT) if is_prior
            )
            level = replace(level, whole=whole or level.whole or self._whole(next(filter(None, earlier), [])))
        else:
            level = replace(level, whole=whole if amount.unit == RATIO else None)
        return replace(level, when=self._prior(piece)) if is_prior else level

    def _prior(self, piece: Piece) -> When:
        years = next((each.value for each in self._story.of(Part.YEARS)), 1)
        return self._dates.prior(
            self._story.pieces, piece, 3 if self._story.of(Part.SEQUENTIAL) else 12 * years
        )

    def _neighbours(self, piece: Piece) -> tuple[Piece | None, Piece | None]:
        around = [each for each in self._telling if each.part not in (Part.PERIOD, Part.COMPANY)]
        at = around.index(piece)
        before = [each for each in around[:at] if not (each.part is Part.WORD and each.value in NEGATIVE)]
        following = next(
            (
                each
                for each in self._story.pieces
                if each.start >= piece.stop and each.part not in _SKIPPED[1:]
            ),
            None,
        )
        return next(iter(before[::-1]), None), following

    def _is_prior(self, piece: Piece) -> bool:
        """After "from" or "versus", in a story that also has the current figure or a movement."""
        earlier = [
            each
            for each in self._telling
            if each.start < piece.start
            and each.part not in (Part.PERIOD, Part.MEASURE, Part.WORD, Part.COMPANY)
        ]
        if self._dates.is_dated_earlier(self._story.pieces, piece):
            return True
        if not earlier or (
            earlier[-1] == self._story.pieces[0] and not self._dates.base(self._story.pieces, piece)
        ):
            return False
        if any(
            each.value in AUXILIARIES
            for each in self._story.of(Part.FILLER)
            if earlier[-1].start < each.start < piece.start
        ):
            return False
        return earlier[-1].part is Part.AGAINST or earlier[-1].part in COMPARING

    def _is_change(self, piece: Piece, before: Piece | None, after: Piece | None) -> bool:
        amount: Amount = piece.value
        if amount.is_points or amount.is_multiple:
            return True
        is_after_verb = before is not None and (
            before.part in MOVEMENTS - COMPARING - {Part.FLAT} or before.part is Part.BY
        )
        if (
            is_after_verb
            and before
            and before in [*self._own_directions(), *self._story.of(Part.BY, Part.GROWTH, Part.CHANGE)]
        ):
            is_at = any(
                each.value == "at" for each in self._story.pieces if before.stop <= each.start < piece.start
            )
            return not is_at and bool(self._story.of(*MOVEMENTS))
        if before and before.part in (Part.TO, Part.AGAINST):
            return False
        is_noun = (
            after is not None and after.part in MOVEMENTS - {Part.FLAT} and after.start - piece.stop < 20
        )
        return is_noun and not (
            after and after.value in ("up", "down") and before and before.part is Part.MEASURE
        )

    def _moves(self, amount: Amount) -> bool:
        is_marked = amount.is_signed or bool(self._story.of(Part.YEARLY, Part.SEQUENTIAL))
        is_known = self.context.measure is not None and not any(
            w.word in ("margin", "rate", "yield") for w in self._story.words
        )
        return is_known and (is_marked or bool(self._story.of(*MOVEMENTS))) and not self._story.of(Part.SHARE)

    def _is_percent(self) -> bool:
        measure = self.context.measure
        return bool(measure and measure.key and self._catalogue[measure.key].unit == PERCENT)

    def _direction(self, piece: Piece, after: Piece | None) -> Part | None:
        amount: Amount = piece.value
        if amount.is_multiple:
            return None
        if amount.is_signed or (self._is_growth and amount.unit == PERCENT and self._is_negative(piece)):
            return Part.DOWN if amount.value < 0 or not amount.is_signed else Part.UP
        if after and after.part in DIRECTIONS and after.value not in ("up", "down"):
            return after.part
        if self._is_growth and amount.unit == PERCENT and not amount.is_points:
            return Part.UP
        own = self._own_directions()
        nearest = next((each for each in own[::-1] if each.start < piece.start), own[0] if own else None)
        return nearest.part if nearest else Part.UP if self._is_growth else None


def _topics(
    story: Story, earlier: Context, is_first: bool
) -> Iterator[tuple[Measure | None, tuple[Word, ...]]]:
    """A clause with no measure may share the last one; one with no segment may share the last segment."""
    said = (*story.names, *story.words)
    narrowing = tuple(word for word in earlier.words if word.narrows)
    if said and all(word.narrows and is_idle(word.word) for word in said):  # "this segment's revenue"
        yield from [(story.measure or earlier.measure, narrowing)] if narrowing else []
    elif story.measure:
        is_whole = any(
            each.value in ("total", "consolidated", "overall", "group", "company") for each in story.pieces
        )
        shared = narrowing if not is_whole and not any(word.typed[0].isupper() for word in said) else ()
        readings = (
            [said, (*shared, *said)]
            if is_first or not any(w.typed[0].isupper() for w in shared)
            else [(*shared, *said), said]
        )
        yield from ((story.measure, each) for each in dict.fromkeys(readings))
    elif story.words:
        named = tuple(word._replace(narrows=True) for word in said)
        shared = next(
            (each.value for whole in wholes(story.pieces) for each in whole if each.part is Part.MEASURE),
            None,
        )
        if shared or (earlier.measure and not is_first):
            yield shared or earlier.measure, named
        yield None, said
        if not shared and any(word.typed[0].isupper() for word in said):
            yield (earlier.measure if is_first else None) or measure_of("revenue", "revenue"), said
    elif earlier.measure or earlier.words:
        yield earlier.measure, said or earlier.words


def _per_share(measure: Measure | None, amount: Amount | None) -> Measure | None:
    is_in_cents = amount is not None and is_money(amount.unit) and amount.step < 1
    if measure and amount and (is_per_share(amount.unit) or is_in_cents) and measure.key in PER_SHARE:
        return measure_of(PER_SHARE[measure.key or ""], measure.text)
    return measure
