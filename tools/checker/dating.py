"""Which of a sentence's periods each figure belongs to, and which it is compared with."""

from collections.abc import Sequence

from ..linker import When
from ..linker.spans import Kind, Span
from ..linker.timing import periods_of
from .pieces import COMPARING, MOVEMENTS, Part, Piece

_PASSED_OVER = (Part.FILLER, Part.IDLE, Part.MEASURE, Part.WORD, Part.COMPANY, Part.PERIOD)


class Dates:
    def __init__(self, pieces: Sequence[Piece], carried: When | None) -> None:
        self._pieces = pieces
        periods = [each for each in pieces if each.part is Part.PERIOD]
        self._bases = [each for each in periods if self._is_base(each)]
        self._mains: dict[Piece, When] = {}
        mains = [each for each in periods if each not in self._bases]
        anchored = [each.value for each in mains if each.value.mention and each.value.mention.is_anchored]
        earlier = anchored[0] if anchored else carried
        for piece in mains:
            group = [each for each in mains if each == piece or self._completes(piece, each)]
            if when := _whole(group, earlier):
                self._mains[piece] = earlier = when
        self.first = next(iter(self._mains.values()), None)
        self._carried = carried

    def listed(self) -> list[When]:
        return list(
            dict.fromkeys(periods_of([_span(each) for each in self._pieces if each.part is Part.PERIOD], ()))
        )

    def main(self, story: Sequence[Piece], figure: Piece | None) -> When | None:
        """The figure's own period; else its story's; else the sentence's last before it, or its first."""
        at = figure.start if figure else story[0].start
        own = [each for each in story if each in self._mains]
        later, sooner = [each for each in own if each.start > at], [each for each in own if each.start < at]
        if later and not (sooner and self._is_parted(at, later[0])):
            return self._mains[later[0]]
        before = sooner or [each for each in self._mains if each.start < at]
        return self._mains[before[-1]] if before else self.first or self._carried

    def base(self, story: Sequence[Piece], figure: Piece | None) -> When | None:
        """The period that the story names as the one compared with."""
        own = [each for each in story if each in self._bases]
        later = [each for each in own if figure and each.start > figure.start]
        if not own:
            return None
        chosen, main = (later or own)[0], self.main(story, figure)
        when: When = chosen.value
        if when.mention is None:
            return (main or When())._replace(back=(main.back if main else 0) + (when.back or when.months))
        if when.mention.at_end and not when.mention.is_anchored and main and main.mention:
            # From inside a year, "year-end" is the last one.
            if main.mention.quarter in (1, 2, 3):
                return main._replace(back=main.back + 3 * (main.mention.quarter or 0))
            if main.mention.month:
                return When(months=12)
        base = _whole([each for each in own if each == chosen or self._completes(chosen, each)], main)
        is_bare_year = chosen.stop - chosen.start == len("2000")
        return _alike(base, main) if base and main and is_bare_year else base

    def prior(self, story: Sequence[Piece], figure: Piece, back: int) -> When:
        """`back` is how many months earlier it is, if the story does not say."""
        main = self.main(story, figure) or When()
        return self.base(story, figure) or main._replace(back=main.back + back)

    def is_dated_earlier(self, story: Sequence[Piece], figure: Piece) -> bool:
        """As in "it was $5 million a year earlier"."""
        after = next(
            (each for each in story if each.start >= figure.stop and each.part is not Part.FILLER), None
        )
        return (
            after in self._bases
            and after is not None
            and not any(
                each.value in ("on", "over") for each in story if figure.stop <= each.start < after.start
            )
        )

    def _is_parted(self, at: int, period: Piece) -> bool:
        between = (each for each in self._pieces if at < each.start < period.start)
        return any(each.part in (Part.AMOUNT, Part.BREAK) or each.value == "and" for each in between)

    def _completes(self, one: Piece, other: Piece) -> bool:
        """Two parts of one period: "third-quarter revenue for 2023"."""
        first, second = one.value.mention, other.value.mention
        start, stop = sorted((one.start, other.start))
        is_parted = any(
            each.part is Part.BREAK or each.value == "and"
            for each in self._pieces
            if start < each.start < stop
        )
        return bool(first and second and first.is_anchored != second.is_anchored and not is_parted)

    def _is_base(self, period: Piece) -> bool:
        when: When = period.value
        if when.mention is None and when.back > 0:
            return True
        before = [each for each in self._pieces if each.start < period.start]
        if before and before[-1].value in ("on", "over") and when.mention and when.mention.year:
            others = [each for each in self._pieces if each.part is Part.PERIOD and each != period]
            return any(each.part in MOVEMENTS for each in before) and any(
                each.start < period.start for each in others
            )
        if before and before[-1].value == "and" and any(each.value == "between" for each in before):
            return False
        telling = [each for each in before if each.part not in _PASSED_OVER]
        if telling and telling[-1].part is Part.AMOUNT:
            telling.pop()
        if not telling or not (telling[-1].part is Part.AGAINST or telling[-1].part in COMPARING):
            return False
        # "From operations in 2022" and "than Acme in 2022" compare no periods.
        between = [each for each in before if each.start > telling[-1].start]
        is_dated = any(each.part is Part.PERIOD for each in before if each.start < telling[-1].start)
        is_named = any(each.part in (Part.WORD, Part.COMPANY, Part.MEASURE) for each in between)
        has_figure = any(each.part is Part.AMOUNT for each in between)
        is_other = any(each.part is Part.COMPANY for each in between) or (
            telling[-1].value == "from" and not (has_figure and is_dated)
        )
        return not is_named or (not is_other and (is_dated or when.mention is None))


def _span(piece: Piece) -> Span:
    return Span(Kind.PERIOD, piece.value, piece.start, piece.stop)


def _whole(group: Sequence[Piece], earlier: When | None) -> When | None:
    if earlier and all(each.value.mention is None and not each.value.back for each in group):
        return earlier
    return next(iter(periods_of([_span(each) for each in group], [earlier] if earlier else ())), None)


def _alike(base: When, main: When) -> When:
    """A quarter that is set against "2022" is set against the same quarter of 2022."""
    said, model = base.mention, main.mention
    if (
        not said
        or not model
        or not said.year
        or said.quarter
        or said.half
        or said.month
        or said.months
        or said.at_end
    ):
        return base
    year = model.year or model.date_year
    is_part = model.quarter or model.half or model.to_date or (model.months or 12) < 12
    return main._replace(back=main.back + 12 * (year - said.year)) if year and is_part else base
