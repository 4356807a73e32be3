"""From a sentence's pieces to its assertions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.catalogue import Catalogue
from ...core.quantities import PERCENT, RATIO, is_money, is_per_share
from ..figures.request import Subject
from ..linker import Company, Measure, When
from . import roles
from .amounts import Amount
from .assertions import Assertion, Context, Role
from .carrying import is_guessed, topics
from .clauses import Story, stories
from .dating import Dates
from .pieces import COMPARING, MOVEMENTS, Part, Piece, Run, measure_of
from .ratios import with_ratios
from .subjects import Topic, topic_of, whole_after, wholes
from .wording import BASIS, PACE, PER_SHARE, RATES


def read(text: str, pieces: Run, context: Context, catalogue: Catalogue) -> tuple[list[Assertion], Context]:
    """The sentence's assertions, and the context that it leaves for the next."""
    dates = Dates(pieces, context.when)
    if pieces.of(Part.COMPANY):
        context = Context(_company(pieces, None), context.when)
    tellings: list[_Telling] = []
    for story in stories(text, pieces):
        earlier = tellings[-1].context if tellings else context
        tellings.append(_Telling(text, story, earlier, dates, catalogue, is_first=not tellings))
    found: list[Assertion] = []
    for telling, following in zip(tellings, [*tellings[1:], None], strict=True):
        found += telling.assertions(following)
    found = list(with_ratios(found, pieces))
    if unreal := pieces.of(Part.UNREAL).first:
        found = [
            replace(each, is_unreal=not each.amount or each.amount.start > unreal.start) for each in found
        ]
    if pieces.says(BASIS):
        found = [replace(each, is_loose=True) for each in found]
    if pieces.of(Part.RESPECTIVELY):
        found = list(_dealt([each for each in found if each.amount], pieces, dates.listed()))
    return found, tellings[0].context._replace(when=dates.first or context.when)


def _company(pieces: Run, otherwise: Company | None) -> Company | None:
    """None where the name fits several."""
    named = pieces.of(Part.COMPANY).first
    return otherwise if named is None else named.value[0] if len(named.value) == 1 else None


def _dealt(figures: Sequence[Assertion], pieces: Run, whens: Sequence[When]) -> Iterator[Assertion]:
    """ "Respectively" deals the listed periods, measures or companies out to the listed figures."""
    lists = {
        "measure": [each.value for each in pieces.of(Part.MEASURE)],
        "company": [each.value[0] for each in pieces.of(Part.COMPANY)],
    }
    field = next((name for name, listed in lists.items() if len(listed) == len(figures)), None)
    for at, figure in enumerate(figures):
        alike = replace(figure, role=figures[0].role, direction=figures[0].direction)
        if len(whens) == len(figures):
            yield replace(alike, when=whens[at], base=None)
        else:
            own = [replace(each, **{field: lists[field][at]}) for each in alike.subjects] if field else []
            yield replace(alike, subjects=tuple(own))


class _Telling:
    """One story, in the light of those before it."""

    def __init__(
        self, text: str, story: Story, earlier: Context, dates: Dates, catalogue: Catalogue, is_first: bool
    ) -> None:
        self.story, self._pieces = story, story.pieces
        self._text, self._dates, self._catalogue = text, dates, catalogue
        company = _company(story.pieces, earlier.company)
        carried = Topic(earlier.measure, earlier.words if company == earlier.company else ())
        self._topics = list(topics(story, carried, is_first))
        self.context = Context(company, None, *next(iter(self._topics), Topic()))
        self._years = next((each.value for each in story.pieces.of(Part.YEARS)), 0)

    def assertions(self, following: "_Telling | None") -> list[Assertion]:
        told = [self._figure(piece) for piece in self._pieces.of(Part.AMOUNT)]
        if following and following.story.comparison:
            is_gap = (
                bool(told)
                and told[-1].role is Role.CHANGE
                and roles.telling(self._pieces)[-1].part is Part.AMOUNT
            )
            compared = following.compared(
                told.pop() if is_gap else self.subject(), following.story.comparison
            )
            return [*told, *self._direction(told), compared]
        return [*told, *self._direction(told)]

    def subject(self) -> Assertion:
        """Its subject and period, with nothing yet asserted of them."""
        figure = self._pieces.of(Part.AMOUNT).first
        own = self._figure(figure) if figure else self._assertion(self._pieces[0], Role.CHANGE)
        return replace(own, role=Role.CHANGE, amount=None, text="")

    def compared(self, first: Assertion, word: Piece) -> Assertion:
        """`first` set against this story's subject."""
        second = self.subject()
        return replace(
            first,
            text=first.text or self._text[word.start : self._pieces[-1].stop].rstrip("."),
            subjects=first.subjects if second.subjects and word.value not in PACE else (),
            direction=word.part,
            other=next(iter(second.subjects), None),
            base=second.when,
        )

    def _direction(self, told: Sequence[Assertion]) -> Iterator[Assertion]:
        """The way that it moved, unless a figure already says how far."""
        word = roles.own_directions(self._pieces).first
        is_said = self._pieces.of(Part.GROWTH, Part.COMPOUND) or any(e.role is not Role.LEVEL for e in told)
        if word is None or is_said or not (told or self.story.topic.measure):
            return
        moved = self._assertion(word, Role.CHANGE, self._pieces.of(Part.AMOUNT).first)
        moved = replace(moved, amount=None, direction=word.part)
        moved = replace(moved, is_negative=all(each.is_negative for each in told)) if told else moved
        if len(told) > 1 and all(each.whole for each in told):
            moved = replace(moved, whole=told[0].whole)
        periods = list(dict.fromkeys(each.when for each in told))
        if word.part in COMPARING:
            periods.reverse()
        yield (
            replace(moved, base=periods[0], when=periods[1])
            if len(periods) == 2 and not moved.base
            else moved
        )

    def _figure(self, figure: Piece) -> Assertion:
        amount: Amount = figure.value
        pieces, is_prior = self._pieces, self._is_prior(figure)
        if whole := next((each for each in wholes(pieces) if figure in each), None):
            sized = self._whole(whole)
            return replace(self._assertion(figure, Role.LEVEL, figure), subjects=(sized,) if sized else ())
        is_share = bool(whole_after(pieces, figure) or (is_prior and self._follows_share(figure)))
        is_rate = amount.unit == PERCENT and not is_share and not self._is_percent()
        if is_rate and pieces.of(Part.COMPOUND):
            return self._assertion(figure, Role.COMPOUND, figure)
        if not is_share and (roles.is_change(pieces, figure) or (is_rate and self._moves(amount))):
            told = self._assertion(figure, Role.CHANGE, figure)
            told = replace(told, direction=roles.direction_of(self._text, pieces, figure))
            # "Growth of 5%, against 7% in 2022"
            is_prior &= is_rate and bool(pieces.of(Part.GROWTH) or roles.movement_after(pieces, figure))
        else:
            told = replace(
                self._assertion(figure, Role.LEVEL, figure), whole=self._whole_of(figure, is_prior)
            )
        if is_prior and not told.base and (rival := self._rival()):
            return replace(told, subjects=tuple(replace(each, company=rival) for each in told.subjects))
        back = 3 if told.is_sequential else 12 * (self._years or 1)
        return replace(told, when=self._dates.prior(pieces, figure, back), base=None) if is_prior else told

    def _assertion(self, said: Piece, role: Role, figure: Piece | None = None) -> Assertion:
        pieces, company, amount = self._pieces, self.context.company, figure.value if figure else None
        subjects = [Subject(company, _per_share(m, amount), w) for m, w in self._topics] if company else []
        is_pooled = bool(pieces.of(Part.POOLED) or (self._years and role is Role.LEVEL))
        # "2024 sales were twice 2019 sales" has a period for each side, where a share has only one.
        is_pooled |= bool(figure and self._is_across_periods(figure))
        return Assertion(
            self._text[said.start : said.stop],
            role,
            tuple(subjects),
            self._dates.main(pieces, figure),
            amount,
            self._dates.base(pieces, figure),
            whole=self._whole(next(iter(wholes(pieces)), Run())) if pieces.of(Part.SHARE) else None,
            is_negative=roles.is_negative(self._text, pieces, figure),
            is_loose=is_pooled or roles.is_contribution(pieces),
            is_guessed=is_guessed(self.story),
            is_sequential=bool(pieces.of(Part.SEQUENTIAL)),
            years=self._years,
        )

    def _is_across_periods(self, figure: Piece) -> bool:
        sides = (self._pieces.before(figure), whole_after(self._pieces, figure))
        own, other = (side.of(Part.PERIOD).last for side in sides)
        return bool(
            own and other and self._text[own.start : own.stop] != self._text[other.start : other.stop]
        )

    def _follows_share(self, figure: Piece) -> bool:
        earlier = self._pieces.before(figure).of(Part.AMOUNT).last
        return bool(earlier and whole_after(self._pieces, earlier))

    def _rival(self) -> Company | None:
        """In "Acme beat Zenith, with $5 million against $4 million", the second figure is Zenith's."""
        named = (each.value[0] for each in self._pieces.of(Part.COMPANY))
        return next((each for each in named if each != self.context.company), None)

    def _whole_of(self, figure: Piece, is_prior: bool) -> Subject | None:
        """The 16% of "17% of revenue, up from 16%" is of revenue too."""
        own = whole_after(self._pieces, figure)
        is_shared = figure.value.unit == PERCENT and (is_prior or self._pieces.of(Part.SHARE))
        shared = next(iter(wholes(self._pieces)), Run()) if is_shared else Run()
        return self._whole(own or shared) if figure.value.unit in (PERCENT, RATIO) else None

    def _whole(self, pieces: Run) -> Subject | None:
        company = _company(pieces, self.context.company)
        if not (pieces and company):
            return None
        measure, said = topic_of(self._text, pieces)
        return Subject(company, measure or self.context.measure, said)

    def _is_prior(self, figure: Piece) -> bool:
        """A story that opens with "versus" is of something else, in the same period unless it says."""
        word = roles.against(self._pieces, figure)
        is_earlier = word and (word != self._pieces[0] or self._dates.base(self._pieces, figure))
        return bool(is_earlier) or self._dates.is_dated_earlier(self._pieces, figure)

    def _moves(self, amount: Amount) -> bool:
        """Whether a percent beside an amount of money can only be its growth."""
        is_level = self._pieces.of(Part.SHARE) or any(word.word in RATES for word in self.story.topic.words)
        is_marked = amount.is_signed or self._pieces.of(Part.YEARLY, Part.SEQUENTIAL, *MOVEMENTS)
        return bool(self.context.measure and is_marked and not is_level)

    def _is_percent(self) -> bool:
        measure = self.context.measure
        return bool(measure and measure.key and self._catalogue[measure.key].unit == PERCENT)


def _per_share(measure: Measure | None, amount: Amount | None) -> Measure | None:
    if measure is None or measure.key not in PER_SHARE:
        return measure
    if amount is None:
        is_each = measure.text.lower() == "dividend"  # "It cut its dividend" speaks of the rate.
    else:
        is_each = is_per_share(amount.unit) or (is_money(amount.unit) and amount.step < 1)
    return measure_of(PER_SHARE[measure.key or ""], measure.text) if is_each else measure
