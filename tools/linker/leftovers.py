"""The words that nothing accounted for."""

from collections.abc import Iterator, Sequence

from .link import Word
from .spans import Kind, Span
from .vocabulary import NARROWING

_PREPOSITIONS = frozenset({"in", "from", "for", "of", "at", "on", "to", "per", "by", "with"})


def leftover(text: str, spans: Sequence[Span]) -> Iterator[Word]:
    """Each, and whether it stands where a qualifier would."""
    shown = [span for span in spans if not span.is_a(Kind.MARK, "-", "'", "’")]
    for at, span in enumerate(shown):
        if span.kind is not Kind.WORD:
            continue
        typed = text[span.start : span.stop]
        before = next((s for s in shown[:at][::-1] if s.kind is not Kind.WORD and s.value != "the"), None)
        after = next((s for s in shown[at:] if s.kind not in (Kind.WORD, Kind.PERIOD, Kind.COMPANY)), None)
        is_name = typed[0].isupper() and before is not None and before.kind not in (Kind.MARK, Kind.ASIDE)
        is_beside = any(each and each.kind is Kind.MEASURE for each in (before, after))
        is_governed = before is not None and before.kind is Kind.FILLER and before.value in _PREPOSITIONS
        is_owner = typed.endswith(("'s", "’s"))
        narrows = span.value in NARROWING or is_name or is_beside or is_governed or is_owner
        yield Word(span.value, typed[:-2] if is_owner else typed, narrows)
