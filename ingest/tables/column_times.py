"""What a table's column headings, title and caption say of its periods."""

from itertools import pairwise
from typing import NamedTuple

from ...core.evidence import Statement
from ...core.period_mentions import PeriodMention
from ...core.periods import Period
from .clock import DAY, NO_MENTION, Clock, combine, fill, has_length, is_bare_year, shared_part
from .columns import Column
from .drafts import Draft
from .headings import read_heading
from .vocabulary import traits

OPENING, CLOSING = "opening", "closing"


class ColumnTime(NamedTuple):
    mention: PeriodMention
    is_category: bool = False
    """Its year is a maturity or a vintage, not the period of its figures."""
    edge: str | None = None
    """Set for a balance at one end of the period."""
    fixed: Period | None = None


def stated_period(draft: Draft, clock: Clock) -> tuple[PeriodMention, bool | None]:
    """What the text around the figures says of their period, and whether they stand at a date."""
    stub = draft.block.stub
    lines = [each for line in draft.around.period_lines for each in line.mentions]
    near = fill(shared_part(read_heading(stub).mentions), shared_part(lines))
    if draft.statement:
        if not near.month and draft.follows and draft.follows.statement == draft.statement:
            near = stated_period(draft.follows, clock)[0]
        return near, draft.statement == Statement.BALANCE
    near = NO_MENTION if clock.is_future(near) and not has_length(near) else near
    is_as_of = "as_of" in traits(f"{stub} {' '.join(draft.around.titles[-1:])}")
    if has_length(near):
        return near, None if is_as_of else False
    if near.month and is_as_of:
        return near, True
    said = [each for each in read_heading(draft.caption).mentions if not clock.is_future(each)]
    caption = shared_part(said)
    if near.month and caption.month != near.month:
        return near, None
    is_as_of = "as_of" in traits(draft.caption) and not any(map(has_length, said))
    return fill(near, caption), True if is_as_of else None


def column_times(draft: Draft, clock: Clock, context: PeriodMention) -> list[ColumnTime]:
    columns = draft.block.columns
    categories = _year_categories(draft, clock)
    if any(categories):
        dates = [combine(tuple(column.texts[:-1])) for column in columns]
        as_of = [each if each.day and each.is_anchored else NO_MENTION for each in dates]
        return [ColumnTime(each, is_category) for each, is_category in zip(as_of, categories, strict=True)]
    mentions = _share_lone_date([combine(tuple(column.texts)) for column in columns])
    times = [
        ColumnTime(
            _latest_peer(index, mentions, column.is_change, clock),
            False,
            _edge(column),
            _range(column, clock, context),
        )
        for index, column in enumerate(columns)
    ]
    _date_movements(times, columns, mentions, clock)
    return times


def _year_categories(draft: Draft, clock: Clock) -> list[bool]:
    columns = draft.block.columns
    years = [combine(tuple(column.texts[-1:])) for column in columns]
    if sum(map(is_bare_year, years)) < 2:
        return [False] * len(columns)
    future = {each for each in years if is_bare_year(each) and clock.is_future(each)}
    is_named = any("year_categories" in traits(text) for column in columns for text in column.texts)
    return [(is_named or len(future) > 1) and is_bare_year(each) for each in years]


def _share_lone_date(mentions: list[PeriodMention]) -> list[PeriodMention]:
    """One "Year ended June 30," set over one of several years belongs to them all."""
    dated = {each._replace(year=None, date_year=None) for each in mentions if each.month or has_length(each)}
    if len(dated) != 1:
        return mentions
    shared = dated.pop()
    return [fill(each, shared) if is_bare_year(each) else each for each in mentions]


def _latest_peer(index: int, mentions: list[PeriodMention], is_change: bool, clock: Clock) -> PeriodMention:
    """A column that names no year takes the latest among the run of dated columns just before it.

    A change needs two of them, as in `2023  2022  % Change  2021  % Change`.
    """
    mention = mentions[index]
    if mention.is_anchored or mention.quarter or mention.half:
        return mention
    dated = [
        at
        for at, each in enumerate(mentions)
        if each.is_anchored and mention.months in (None, each.months) and mention.month in (None, each.month)
    ]
    before = [at for at in dated if at < index] or dated[:1]
    run = [at for place, at in enumerate(before) if before[-1] - at == len(before) - 1 - place]
    peers = [mentions[at] for at in (before[-2:] if is_change and len(run) < 2 else run)]
    ends = {
        each: period.end
        for each in peers
        if each.months == peers[-1].months and (period := clock.resolve(each, True))
    }
    return max(ends, key=ends.__getitem__, default=mention)


def _edge(column: Column) -> str | None:
    if not column.texts:
        return None
    heading, found = read_heading(column.texts[-1]), traits(column.texts[-1])
    if any(each.is_anchored for each in heading.mentions):
        return None
    return (
        OPENING
        if OPENING in found
        else CLOSING
        if CLOSING in found and "balance" in column.texts[-1].lower()
        else None
    )


def _range(column: Column, clock: Clock, context: PeriodMention) -> Period | None:
    for depth, text in enumerate(column.texts):
        if read_heading(text).is_range:
            outer = fill(combine(tuple(column.texts[:depth] + column.texts[depth + 1 :])), context)
            return clock.between(read_heading(text), outer)
    return None


def _date_movements(
    times: list[ColumnTime], columns: list[Column], mentions: list[PeriodMention], clock: Clock
) -> None:
    """In a roll-forward set across the page, columns between two dated balances cover the days between."""
    dated = [index for index, each in enumerate(mentions) if each.is_anchored]
    for first, last in pairwise(dated):
        opened, closed = (clock.resolve(mentions[index], instant=True) for index in (first, last))
        are_balances = all(
            mentions[index].day and not has_length(mentions[index]) and columns[index].has_own_heading
            for index in (first, last)
        )
        if not (are_balances and last - first > 1 and opened and closed and opened.end < closed.end):
            continue
        start = opened.end if clock.is_first_day(opened.end) else opened.end + DAY
        times[first] = ColumnTime(mentions[first], fixed=Period(None, start - DAY))
        times[last] = ColumnTime(mentions[last], fixed=closed)
        times[first + 1 : last] = [ColumnTime(mentions[last], fixed=Period(start, closed.end))] * (
            last - first - 1
        )
