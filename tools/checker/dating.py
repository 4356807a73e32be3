"""Which of a sentence's periods each figure belongs to, and which it is compared with."""

from ..linker import When
from ..linker.spans import Kind, Span
from ..linker.timing import periods_of
from .pieces import COMPARING, MOVEMENTS, NAMING, Part, Piece, Run


class Dates:
    def __init__(self, pieces: Run, carried: When | None) -> None:
        self._pieces, self._carried = pieces, carried
        self._bases = Run(each for each in pieces.of(Part.PERIOD) if self._is_base(each))
        self._mains: dict[Piece, When] = {}
        mains = Run(each for each in pieces.of(Part.PERIOD) if each not in self._bases)
        anchored = (each.value for each in mains if each.value.mention and each.value.mention.is_anchored)
        earlier = next(anchored, carried)
        for piece in mains:
            if when := self._completed(piece, mains, earlier):
                self._mains[piece] = earlier = when
        self.first = next(iter(self._mains.values()), None)

    def listed(self) -> list[When]:
        return periods_of(_spans(self._pieces.of(Part.PERIOD)), ())

    def main(self, story: Run, figure: Piece | None) -> When | None:
        """The figure's own period; else its story's; else the sentence's last before it, or its first."""
        place = figure or story[0]
        own = Run(each for each in story if each in self._mains)
        later, sooner = own.after(place).first, own.before(place).last
        before = sooner or Run(self._mains).before(place).last
        is_aside = before and later and self._pieces.after(place).before(later).of(Part.COMMENT)
        if later and not is_aside and not (sooner and self._is_parted(place, later, Part.AMOUNT, Part.BREAK)):
            return self._mains[later]
        return self._mains[before] if before else self.first or self._carried

    def base(self, story: Run, figure: Piece | None) -> When | None:
        """The period that the story names as the one compared with."""
        own = Run(each for each in _before_afterthought(story, figure) if each in self._bases)
        chosen = own.after(figure or story[0]).first or own.first
        if chosen is None:
            return None
        main, when = self.main(story, figure), chosen.value
        if when.mention is None:
            return _earlier(main, when.back or when.months)
        if main and when.mention.at_end and not when.mention.is_anchored and (last := _last_year_end(main)):
            return last
        is_bare_year = when.mention.year and chosen.stop - chosen.start == len(str(when.mention.year))
        return (is_bare_year and main and _in_year(main, when.mention.year)) or self._completed(
            chosen, own, main
        )

    def prior(self, story: Run, figure: Piece, back: int) -> When:
        """`back` is how many months earlier it is, if the story does not say."""
        own = story.after(figure).opening(Part.FILLER, Part.IDLE, Part.PERIOD, *NAMING).of(Part.PERIOD).first
        if own and own in self._mains and len(set(self._mains.values())) > 1:
            return self._mains[own]  # "from a loss in 2020 to a profit in 2021"
        return self.base(story, figure) or _earlier(self.main(story, figure), back)

    def is_dated_earlier(self, story: Run, figure: Piece) -> bool:
        """As in "it was $5 million a year earlier" and "fell 2%, after a 5% drop a year earlier"."""
        nouns = (Part.UP, Part.DOWN, Part.GROWTH) if story.before(figure).of(Part.AMOUNT) else ()
        after = story.after(figure).without(Part.FILLER, *nouns).first
        return (
            after is not None
            and after in self._bases
            and not story.after(figure).before(after).says(["on", "over"])
        )

    def _is_parted(self, one: Piece, other: Piece, *parts: Part) -> bool:
        first, last = sorted((one, other), key=lambda piece: piece.start)
        between = self._pieces.after(first).before(last)
        return bool(between.of(*parts)) or between.says(["and"])

    def _completed(self, piece: Piece, others: Run, earlier: When | None) -> When | None:
        """With its other half, as in "third-quarter revenue for 2023", and with what `earlier` supplies."""
        own = piece.value.mention
        if earlier and own is None and not piece.value.back:
            return earlier
        group = Run(
            each
            for each in others
            if each == piece
            or (own and each.value.mention and own.is_anchored != each.value.mention.is_anchored)
            if not self._is_parted(piece, each, Part.BREAK)
        )
        return next(iter(periods_of(_spans(group), [earlier] if earlier else ())), None)

    def _is_base(self, period: Piece) -> bool:
        when, before = period.value, self._pieces.before(period)
        if when.mention is None and when.back > 0:
            return True
        if Run(before[-1:]).says(["on", "over"]) and when.mention and when.mention.year:
            return bool(before.of(*MOVEMENTS) and before.of(Part.PERIOD))
        if Run(before[-1:]).says(["and"]) and before.says(["between"]):
            return False
        telling = before.without(Part.FILLER, Part.IDLE, Part.PERIOD, *NAMING)
        word = Run(telling[:-1]).last if Run(telling[-1:]).of(Part.AMOUNT) else telling.last
        if word is None or not (word.part is Part.AGAINST or word.part in COMPARING):
            return False
        between, is_dated = before.after(word), bool(before.before(word).of(Part.PERIOD))
        # "From operations in 2022" and "than Acme in 2022" compare no periods.
        is_source = word.value == "from" and not (between.of(Part.AMOUNT) and is_dated)
        is_other = is_source or between.of(Part.COMPANY)
        return not between.of(*NAMING) or (not is_other and (is_dated or when.mention is None))


def _before_afterthought(story: Run, figure: Piece | None) -> Run:
    """In "rose 7%, still short of 2019", the 7% is not against 2019."""
    pause = story.after(figure).of(Part.BREAK).first if figure else None
    turn = story.after(pause).of(*COMPARING).first if pause else None
    return story.before(turn) if turn else story


def _spans(pieces: Run) -> list[Span]:
    return [Span(Kind.PERIOD, piece.value, piece.start, piece.stop) for piece in pieces]


def _earlier(when: When | None, months: int) -> When:
    when = when or When()
    return when._replace(back=when.back + months)


def _last_year_end(main: When) -> When | None:
    """From inside a year, "year-end" is the last one."""
    if main.mention and main.mention.quarter and main.mention.quarter < 4:
        return _earlier(main, 3 * main.mention.quarter)
    return When(months=12) if main.mention and main.mention.month else None


def _in_year(main: When, year: int) -> When | None:
    """A quarter that is set against "2022" is set against the same quarter of 2022."""
    said = main.mention
    own = said and (said.year or said.date_year)
    is_part = said and (said.quarter or said.half or said.to_date or (said.months or 12) < 12)
    return _earlier(main, 12 * (own - year)) if own and is_part else None
