"""What each figure in a sentence is, and when: its label and its period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ...core.period_mentions import PeriodMention
from ...core.quantities import PERCENT, Quantity
from .gaps import Clause, Gap, read_gap
from .words import CAUSES, CHANGES, COMPARISONS, FILLERS, FORECASTS, HEDGES, PARTS_OF_YEARS, RANGES, VERBS

_LIST_MARKER = re.compile(r"\(\w{1,3}\)\s*")
_LOOSE_ENDS = FILLERS | COMPARISONS | {"up"}
_LIST_MARKS = frozenset({",", "and", ", and"})
_LONGEST_HEAD, _LONGEST_TAIL = 24, 14


class Labelled(NamedTuple):
    figure: Quantity
    label: str
    period: PeriodMention | None
    is_plain: bool
    """It is the sentence's own subject, and not something mentioned on the way."""


@dataclass(slots=True)
class _Mention:
    """One figure, or a list or range of them, with what the sentence says of it."""

    figures: list[Quantity]
    is_range: bool = False
    subject: str = ""
    tail: str = ""
    change: str = ""
    prefix: str = ""
    periods: tuple[PeriodMention, ...] = ()
    follows: bool = False
    """It has the subject of the mention before it."""
    is_level: bool = False
    """A word such as "to" or "from" says that it is no change."""
    is_comparative: bool = False


def label_figures(sentence: str, figures: Sequence[Quantity]) -> Iterator[Labelled]:
    mentions = _group(sentence, figures)
    marker = _LIST_MARKER.match(sentence)
    starts = [marker.end() if marker else 0, *(mention.figures[-1].stop for mention in mentions)]
    stops = [*(mention.figures[0].start for mention in mentions), len(sentence)]
    gaps = [read_gap(sentence[start:stop]) for start, stop in zip(starts, stops, strict=True)]
    said: set[str] = set()
    for index, mention in enumerate(mentions):
        before, last = gaps[index], mentions[index - 1] if index else None
        head = before.head if last else before.whole
        said.update(before.whole.lowered)
        mention.periods = _stated_periods(mention, head, gaps[index + 1 :], gaps[0])
        _read_tail(mention, head, gaps[index + 1].tail)
        _read_head(mention, head, last)
        if last and mention.follows:
            _carry_over(mention, last, before)
        mention.prefix = _prefix(mention, said)
    _share_periods(mentions, gaps[0].whole.periods)
    is_plain = True
    for index, mention in enumerate(mentions):
        is_plain = is_plain and (index == 0 or mention.follows)
        yield from _labelled(mention, is_plain)


def _group(sentence: str, figures: Sequence[Quantity]) -> list[_Mention]:
    mentions: list[_Mention] = []
    for figure in figures:
        last = mentions[-1].figures[-1] if mentions else None
        between = sentence[last.stop : figure.start].strip() if last else ""
        is_range = last is not None and between in RANGES and _opens_range(sentence[: last.start], between)
        if last and is_range and (figure.unit == last.unit or between != "to"):
            mentions[-1].figures.append(figure._replace(unit=last.unit))
            mentions[-1].is_range = True
        elif last and between in _LIST_MARKS and figure.unit == last.unit:
            mentions[-1].figures.append(figure)
        else:
            mentions.append(_Mention([figure]))
    return mentions


def _opens_range(before: str, between: str) -> bool:
    """ "Rose 5% to 43%" and "from 41% to 43%" tell of a change, but "will rise 5% to 7%" is a range."""
    words = before.lower().split()
    if between == "and":
        return "between" in words[-2:]
    is_hoped = not FORECASTS.isdisjoint(words) and "from" not in words[-2:]
    is_ranged = any(word.startswith("rang") for word in words[-4:])
    return (
        between != "to"
        or is_hoped
        or is_ranged
        or ("from" not in words[-2:] and CHANGES.keys().isdisjoint(words))
    )


def _stated_periods(
    mention: _Mention, head: Clause, later: list[Gap], first: Gap
) -> tuple[PeriodMention, ...]:
    """A list of figures takes the list of periods that is as long, wherever in the sentence that stands."""
    beside = later[0].tail.periods or head.periods or later[0].next_year
    count = 1 if mention.is_range else len(mention.figures)
    if count == 1 or len(beside) == count:
        return beside
    return next((gap.whole.periods for gap in (*later, first) if len(gap.whole.periods) == count), beside)


def _read_tail(mention: _Mention, head: Clause, tail: Clause) -> None:
    first = tail.lowered[0] if tail.lowered else ""
    if first in ("higher", "lower"):
        mention.change = CHANGES[first]
    elif not (first in VERBS and "of" in head.lowered[-2:]):
        mention.tail = _phrase(tail.words[:_LONGEST_TAIL], tail.lowered[:_LONGEST_TAIL], keep_start=True)


def _read_head(mention: _Mention, head: Clause, last: _Mention | None) -> None:
    """Sets the subject, and whether the figure is its level or its change."""
    words = head.lowered
    ending = [word for word in words[-5:] if word not in HEDGES]
    content = [at for at, word in enumerate(words) if word not in FILLERS and word not in COMPARISONS]
    verb = next((at for at in content[-1:] if words[at] in CHANGES), None)
    after_verb = ending if verb is None else words[verb:]
    mention.is_level = ending[-1:] == ["to"] or not COMPARISONS.isdisjoint(after_verb)
    is_compared = last is not None and verb is None and not COMPARISONS.isdisjoint(words[:2])
    mention.is_comparative = is_compared or (ending[-1:] == ["from"] and (last or verb) is not None)
    if verb is not None and not mention.is_level:
        mention.change = CHANGES[words[verb]]
    mention.follows = last is not None and len(content) == (verb is not None)
    if not mention.follows:
        mention.subject = _phrase(head.words[:verb][-_LONGEST_HEAD:], words[:verb][-_LONGEST_HEAD:])


def _carry_over(mention: _Mention, last: _Mention, between: Gap) -> None:
    """A figure with no subject of its own restates the one before, or is its change, level or comparative."""
    link, unit = between.head.lowered, mention.figures[0].unit
    same_unit = unit == last.figures[0].unit
    is_same_kind = not mention.is_level or (same_unit and not last.follows and "compared" in link)
    mention.subject = last.subject
    if "which" in between.whole.lowered[:2]:
        mention.subject, mention.change = f"part of {last.subject}", last.change
    elif is_same_kind and not mention.change:
        mention.change = last.change
        mention.is_comparative |= last.is_comparative and "and" not in link
        if unit == PERCENT and not same_unit and not last.change:
            mention.tail = f"as a percentage {mention.tail}".strip()
    is_next_item = bool(mention.tail) and between.tail is not between.whole and link in ((), ("and",))
    if not is_next_item and last.tail not in mention.tail:
        mention.tail = f"{last.tail} {mention.tail}".strip()


def _prefix(mention: _Mention, said: set[str]) -> str:
    """What the sentence said earlier that also holds for this figure."""
    if not FORECASTS.isdisjoint(said) and FORECASTS.isdisjoint(mention.subject.lower().split()):
        return "expected"
    if mention.is_comparative and not mention.periods:
        return "prior"
    is_cause = not CAUSES.isdisjoint(said) and not CHANGES.keys().isdisjoint(said)
    return "change from" if is_cause and not mention.change else ""


def _share_periods(mentions: list[_Mention], leading: tuple[PeriodMention, ...]) -> None:
    """A period that is stated once holds for a change and its level alike, but never for a comparative."""
    current = [mention for mention in mentions if not mention.is_comparative]
    for mention, following in reversed(list(pairwise(current))):
        if not mention.periods and following.follows:
            mention.periods = following.periods
    for last, mention in pairwise(current):
        if not mention.periods and PARTS_OF_YEARS.isdisjoint(mention.tail.split()):
            mention.periods = last.periods if mention.follows else leading


def _labelled(mention: _Mention, is_plain: bool) -> Iterator[Labelled]:
    count = len(mention.figures)
    subject = (
        f"{mention.change} in {mention.subject}" if mention.change and mention.subject else mention.subject
    )
    what = f"{subject} {mention.tail}" if subject else mention.tail.removeprefix("of ").removeprefix("in ")
    label = " ".join(filter(None, (mention.prefix, "" if subject else mention.change, what.strip())))
    period = mention.periods[0] if len(mention.periods) == 1 else None
    if not what:
        return
    if mention.is_range:
        for figure, end in zip(mention.figures, ("low", "high"), strict=False):
            yield Labelled(figure, f"{label}, {end} end of range", period, False)
    elif count == 1:
        yield Labelled(mention.figures[0], label, period, is_plain)
    elif len(mention.periods) == count:
        # Any other list pairs its figures with several things, and no one label would be true of each.
        for figure, each in zip(mention.figures, mention.periods, strict=True):
            yield Labelled(figure, label, each, is_plain)


def _phrase(words: Sequence[str], lowered: Sequence[str], keep_start: bool = False) -> str:
    """The words without the fillers at their ends."""
    start, stop = 0, len(words)
    while stop and lowered[stop - 1] in _LOOSE_ENDS:
        stop -= 1
    while not keep_start and start < stop and (lowered[start] in FILLERS or not lowered[start][0].isalnum()):
        start += 1
    return " ".join(words[start:stop])
