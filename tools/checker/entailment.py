"""Whether a sentence follows from some evidence: by its figures, names and wording, and then by a model."""

import re
from collections.abc import Iterator, Sequence

from ...core.models import instructed_model
from ...core.period_mentions import find_periods
from ...core.quantities import find_quantities
from ...core.words import squeeze, tokens, words
from ...ingest.sentences import sentences
from ..figures.lookup import choices, stems
from ..linker.vocabulary import FILLER
from .amounts import Amount, Fit, read_amount
from .wording import NEGATIVE, ROLES

ENTAILED = 0.7
_MOST_WORDS = 260
_PROMPT = (
    "Premise: {}\n\nHypothesis: {}\n\nDoes the premise entail the hypothesis?\n"
    "OPTIONS:\n- yes\n- it is not possible to tell\n- no"
)
_QUOTED = re.compile(r'“([^“”]+)”|"([^"]+)"')
_SHORTEST_QUOTE = 3
_NEARBY = 80
_DATING = frozenset({"in", "for", "at", "as", "of", "the", "during"})


def odds(premise: str, sentence: str) -> tuple[float, float]:
    """The model's chances that the premise entails the sentence, and that it contradicts it."""
    yes, _, no = instructed_model().choose(_PROMPT.format(premise, sentence), ["yes", "it", "no"])
    return float(yes), float(no)


def content(text: str) -> frozenset[str]:
    """The stems that say what a text is about."""
    return stems(word for word in words(text) if word not in FILLER and not word[0].isdigit())


def coverage(sentence: str, evidence: str) -> float:
    wanted, held = content(sentence), stems(words(evidence))
    return sum(bool(choices(word) & held or word in held) for word in wanted) / max(len(wanted), 1)


def quotations(sentence: str) -> list[str]:
    quoted = (match[1] or match[2] for match in _QUOTED.finditer(sentence))
    return [each for each in quoted if len(each.split()) >= _SHORTEST_QUOTE]


def holds_quote(text: str, quote: str) -> bool:
    """Word for word, punctuation aside. An ellipsis or a bracket stands for anything."""
    held = f" {' '.join(words(text))} "
    return all(
        f" {' '.join(words(part))} " in held for part in re.split(r"\.\.\.|…|\[.*?\]", quote) if words(part)
    )


def amounts_in(text: str) -> list[Amount]:
    said, periods = tokens(text), find_periods(text)
    free = (q for q in find_quantities(text) if not any(p.start <= q.start < p.stop for p in periods))
    return [read_amount(quantity, text, said) for quantity in free]


def directions(text: str) -> set[str]:
    said = tokens(text)
    return {ROLES.opening(said[at : at + 3])[0] for at in range(len(said))} & {"up", "down"}


def objections(sentence: str, evidence: str) -> Iterator[str]:
    """What the sentence has that the evidence lacks. The model is blind to most of these."""
    printed, held = amounts_in(evidence), set(words(evidence))
    years, is_negative = years_in(sentence), not NEGATIVE.isdisjoint(words(sentence))
    for amount in amounts_in(sentence):
        year = _year_after(amount, sentence) or (min(years) if len(years) == 1 else None)
        same = [each for each in printed if is_same_amount(amount, each)]
        same = [each for each in same if year is None or _year_after(each, evidence) in (None, year)]
        if all(
            each.value < 0 < amount.value and not is_negative and not directions(sentence) for each in same
        ):
            yield sentence[amount.start : amount.stop]
    yield from (str(year) for year in years - years_in(evidence))
    yield from sorted(names_in(sentence) - held)
    yield from (quote for quote in quotations(sentence) if not holds_quote(evidence, quote))
    if (moved := directions(evidence)) and directions(sentence) - moved:
        yield "the direction of the change"


def names_in(sentence: str) -> set[str]:
    capitalised = (token.word for token in tokens(sentence)[1:] if sentence[token.start].isupper())
    return {word for word in capitalised if word.isalpha()} - FILLER


def is_same_amount(said: Amount, printed: Amount) -> bool:
    is_alike = said.takes(printed.unit) or (said.unit or "")[:3] == (printed.unit or "")[:3]
    return is_alike and (said.fit(printed.value) is Fit.RIGHT or said[:2] == printed[:2])


def _year_after(amount: Amount, text: str) -> int | None:
    """The year that a figure is given for directly: "$5 million in 2023"."""
    following = text[amount.stop : amount.stop + _NEARBY]
    first = next(iter(find_periods(following)), None)
    is_direct = (
        first is not None
        and set(words(following[: first.start])) <= _DATING
        and "respectively" not in following
    )
    return (first.year or first.date_year) if first and is_direct else None


def years_in(text: str) -> set[int]:
    return {year for each in find_periods(text) for year in (each.year, each.date_year) if year}


def split(text: str) -> list[str]:
    return [squeeze(text[start:stop]) for start, stop in sentences(text)]


def premise_for(sentence: str, evidence: Sequence[str]) -> str:
    """The sentences that bear most on this one, in their own order, as many as the model can read."""
    parts = list(dict.fromkeys(part for text in evidence for part in split(text)))
    wanted = content(sentence) | set(words(sentence))
    kept, room = set(), _MOST_WORDS
    for part in sorted(parts, key=lambda part: -len(wanted & (content(part) | set(words(part))))):
        if len(part.split()) <= room or not kept:
            kept.add(part)
            room -= len(part.split())
    return " ".join(part for part in parts if part in kept)


def is_entailed(sentence: str, evidence: Sequence[str]) -> bool:
    if any(words(sentence) == words(part) for text in evidence for part in split(text)):
        return True
    if any(objections(sentence, "\n".join(evidence))):
        return False
    return odds(premise_for(sentence, evidence), sentence)[0] >= ENTAILED
