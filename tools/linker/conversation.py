"""Follow-ups: "and the year before?", "same for Acme", "why?"."""

from dataclasses import replace

from ...core.words import words
from .link import Link, Word
from .vocabulary import REFERRING

_WHOLE_COMPANY = frozenset({"total", "consolidated", "overall"})


def following(link: Link, earlier: Link) -> Link:
    """Fill what a question leaves unsaid from the turn before."""
    if link.companies and link.periods and link.measures:
        return link
    refers_back = not REFERRING.isdisjoint(words(link.question))
    keeps_measure = not link.measures and (refers_back or not link.leftover or _only_moves(link))
    is_new_base = bool(link.measures) and "share" in link.cues
    carried = _carried(link, earlier) if not link.measures or (refers_back and not is_new_base) else ()
    return replace(
        link,
        companies=link.companies or (() if link.candidates else earlier.companies),
        periods=link.periods or earlier.periods,
        is_range=link.is_range or (not link.periods and earlier.is_range),
        years=link.years or (0 if link.periods else earlier.years),
        measures=earlier.measures if keeps_measure else link.measures,
        definitions=earlier.definitions | link.definitions,
        leftover=(*link.leftover, *carried),
        terms=(*link.terms, *(earlier.terms if keeps_measure else (word.typed for word in carried))),
        earlier=earlier,
    )


def _only_moves(link: Link) -> bool:
    """A few loose words around a relative period, as in "need the prior year for context"."""
    return any(when.back for when in link.periods) and not any(word.narrows for word in link.leftover)


def _carried(link: Link, earlier: Link) -> tuple[Word, ...]:
    """The earlier qualifiers, unless this question brings its own or a whole new subject."""
    is_new = (link.measures and (link.companies or not earlier.measures)) or _WHOLE_COMPANY & set(
        words(link.question)
    )
    brings_own = (
        any(word.narrows for word in link.leftover)
        if "explain" in link.cues or _only_moves(link)
        else link.leftover
    )
    return () if is_new or brings_own else earlier.leftover
