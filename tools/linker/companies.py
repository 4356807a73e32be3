"""The library's companies, and the ways people name them."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...core.evidence import ANNUAL_FORMS, Document
from ...core.periods import FiscalCalendar, Period
from ...core.words import Token, words
from .spans import Kind, Span
from .vocabulary import COMMON_NAMES, GENERIC_NAMES

_LONGEST_NAME = 8
_INSIDE_AN_AMOUNT = re.compile(r"(?:[$£€]|\d[.,])$")


@dataclass(frozen=True)
class Company:
    name: str
    documents: tuple[Document, ...]
    """Those in scope, latest first."""

    @property
    def tickers(self) -> list[str]:
        return list(dict.fromkeys(each.ticker for each in self.documents if each.ticker))

    @property
    def calendar(self) -> FiscalCalendar:
        """An annual report states the year-end; other documents only imply it."""
        return max(self.documents, key=lambda each: (each.form in ANNUAL_FORMS, each.is_filing)).calendar

    @property
    def owner(self) -> str:
        return self.name + ("'" if self.name.endswith("s") else "'s")

    def flow_period(self, period: Period) -> Period:
        """A bare date, asked of a figure that adds up over time, means the year or else the quarter to it."""
        is_year_end = self.calendar.locate(period.end)[1] == 4
        return period if period.start else Period.ending(period.end, 12 if is_year_end else 3)


def name_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word not in GENERIC_NAMES) or words(name)


def _goes_on(word: str, name: str, count: int) -> bool:
    """Whether a word after the first `count` of a name shortens the rest of it: "Acme Tech", "Acme REIT"."""
    rest = [each for each in words(name)[count:] if each not in ("inc", "corp", "co", "plc", "ltd")]
    is_initials = len(rest) > 1 and word == "".join(each[0] for each in rest)
    return is_initials or (len(word) > 2 and any(each.startswith(word) for each in rest[:1]))


def group_companies(documents: Iterable[Document]) -> list[Company]:
    """Documents are one company's if they share a name or, after a change of name, a ticker."""
    groups: dict[str, list[Document]] = {}
    for document in sorted(documents, key=lambda each: (each.period_end or date.min, each.is_filing))[::-1]:
        keys = ["".join(name_words(document.company or document.name))]
        keys += [f"${document.ticker}"] if document.ticker else []
        group = next((groups[key] for key in keys if key in groups), [])
        group.append(document)
        groups.update(dict.fromkeys(keys, group))
    distinct = {id(group): group for group in groups.values()}.values()
    named = ((max(group, key=lambda each: each.is_filing), group) for group in distinct)
    companies = (Company(first.company or first.name, tuple(group)) for first, group in named)
    return sorted(companies, key=lambda company: company.name.lower())


class Roster:
    """Finds companies by full name, short name, initials, ticker, or a slip of the keyboard."""

    def __init__(self, documents: Iterable[Document], vocabulary: Container[str]) -> None:
        self.companies = group_companies(documents)
        self._vocabulary = vocabulary
        self._names: dict[str, list[Company]] = {}
        self._short: dict[str, list[Company]] = {}
        for company in self.companies:
            names = {name_words(each.company) for each in company.documents if each.company}
            for alias in {alias for name in names for alias in self._aliases(name)}:
                self._names.setdefault(alias, []).append(company)
            for initials in {"".join(word[0] for word in name) for name in names if len(name) > 2}:
                self._short.setdefault(initials, []).append(company)
        self._short |= {"".join(words(ticker)): [each] for each in self.companies for ticker in each.tickers}

    def find(self, text: str, said: Sequence[Token], is_english: Callable[[str], bool]) -> list[Span]:
        """A span's value lists each company that the words could mean."""
        spans, plain, at = [], [], 0
        while at < len(said):
            count, found = self._longest(said[at : at + _LONGEST_NAME])
            word, typed = said[at].word, text[said[at].start : said[at].stop]
            is_plain = not found and (word in self._vocabulary or (len(word) > 3 and is_english(word)))
            if word[0].isdigit() and _INSIDE_AN_AMOUNT.search(text[: said[at].start][-2:]):
                found = []
            elif (
                not found
                and word in self._short
                and (not is_plain or (typed[:2].isupper() and not text.isupper()))
            ):
                found = self._short[word]
            elif not found and word not in self._vocabulary:
                count, found = self._misspelt(said[at : at + 2], fewest=1 + is_plain)
            count += (
                bool(found)
                and at + count < len(said)
                and _goes_on(said[at + count].word, found[0].name, count)
            )
            if found:
                span = Span(Kind.COMPANY, found, said[at].start, said[at + count - 1].stop)
                (plain if word in self._vocabulary and is_plain else spans).append(span)
            at += count if found else 1
        # "GM" is gross margin beside another company's name, and only otherwise a ticker.
        return spans or plain

    def _misspelt(self, said: Sequence[Token], fewest: int) -> tuple[int, list[Company]]:
        """A real word is taken for a slip only with the next word of the name."""
        for count in range(len(said), fewest - 1, -1):
            joined = "".join(token.word for token in said[:count])
            near = process.extractOne(joined, self._names.keys(), scorer=OSA.distance, score_cutoff=1)
            if near and min(len(near[0]), len(said[0].word)) > 3 and len(said[count - 1].word) > 1:
                return count, self._names[near[0]]
        return 1, []

    def _longest(self, said: Sequence[Token]) -> tuple[int, list[Company]]:
        """Spacing is ignored, so that "harbor light" and "acmemills" are found."""
        best: tuple[int, list[Company]] = (1, [])
        if not said[0].word[0].isalnum() or said[0].word in GENERIC_NAMES:
            return best
        joined = ""
        for count, token in enumerate(said, 1):
            is_part = token.word[0].isalnum() and token.word not in GENERIC_NAMES
            joined += token.word if is_part else ""
            if joined in self._names and token.word[0].isalnum() and token.word not in ("and", "of", "the"):
                best = (count, self._names[joined])
            if not is_part and token.word[0].isalnum() and token.word not in ("and", "of", "com"):
                break
        return best

    def _aliases(self, name: tuple[str, ...]) -> Iterator[str]:
        yield from ("".join(name[:count]) for count in range(min(2, len(name)), len(name) + 1))
        for place, word in enumerate(name[:2]):
            if word not in COMMON_NAMES and word not in self._vocabulary and len(word) > (4 if place else 1):
                yield word
