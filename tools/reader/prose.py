"""A document as sentences, each knowing its headings, its list and its neighbours."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log

from ...core.evidence import Citation, Document
from ...core.words import squeeze
from ...ingest.library.contents import Contents
from ...ingest.sentences import BULLETS, paragraphs, split_paragraph
from .segments import mark_segments
from .sentence import Form, Sentence
from .wording import CAUSE, Stems, holds, stems, unbracketed

_HEADINGS_KEPT, _PAGES_A_HEADING_LASTS = 6, 2
_LONGEST_HEADING = 90
_FURNITURE_LINES = 5
_ENDED = re.compile(r"[.?!:;][\"”’)]*$")
_CELL = re.compile(r"[$£€¥(]*[-–—\d][\d,.%)]*|[$£€¥%]")
_SHORT_FORM = re.compile(r"\((?:the )?[“\"]?([A-Z][A-Z&]{1,5})[”\"]?\)")
_BACK_LINK = "Table of Contents"
_CELLS_IN_A_ROW = re.compile(r"[\d)%—] [$(]*\d")
_TWO_YEARS = re.compile(r"\d{4} [A-Za-z. ]+ \d{4}")
_TICK_BOX = re.compile(r"[☐☒☑]")


class Prose:
    def __init__(self, document: Document, contents: Contents) -> None:
        self.document = document
        self.sentences = _joined_overleaf(list(_read(document, contents)))
        _connect(self.sentences)
        mark_segments(self.sentences)
        self._holding: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in self.sentences:
            for stem in set(sentence.stems):
                self._holding[stem].append(sentence)
        self.abbreviations = dict(
            each for sentence in self.sentences for each in _abbreviations(sentence.text)
        )

    def holding(self, phrase: Stems) -> list[Sentence]:
        rarest = min((self._holding.get(stem, []) for stem in phrase), key=len)
        return [each for each in rarest if holds(each.stems, phrase)]

    def rarity(self, count: int) -> float:
        """Of a word that `count` sentences hold, padded so that no word is common in a short document."""
        return log((len(self.sentences) + 200) / (count + 3))


def _abbreviations(text: str) -> Iterator[tuple[Stems, Stems]]:
    """The name and the short form of each "Commercial Vehicle Systems (CVS)"."""
    for short in _SHORT_FORM.finditer(text):
        letters = short[1].replace("&", "").lower()
        name = stems(text[max(short.start() - 80, 0) : short.start()])[-len(letters) :]
        start = next((at for at, stem in enumerate(name) if stem[0] in letters[:2]), len(name))
        if len(name[start:]) > 1 and sum(stem[0] in letters for stem in name[start:]) >= len(letters) - 1:
            yield name[start:], stems(short[1])


def _read(document: Document, contents: Contents) -> Iterator[Sentence]:
    sections = sorted(contents.sections())
    starts, titles = [each[:2] for each in sections], ["", *(each.title for each in sections)]
    for page, text in sorted(contents.page_texts().items()):
        for paragraph in paragraphs(text):
            for start, stop in split_paragraph(text, *paragraph):
                quote = squeeze(text[start:stop])
                section = titles[bisect_right(starts, (page, start))]
                body = quote.lstrip(f"{BULLETS} ").removeprefix(_BACK_LINK).removesuffix(_BACK_LINK).strip()
                if body:
                    yield Sentence(
                        document, [Citation(document.name, page, body)], _form(body, quote[0]), section
                    )


def _form(text: str, mark: str) -> Form:
    said = text.split()
    if mark in BULLETS and mark != "*":
        return Form.ITEM
    if _TWO_YEARS.fullmatch(text):
        return Form.HEADING
    if _TICK_BOX.search(text) or _is_mostly_figures(text):
        return Form.ROWS
    if _is_title(text):
        return Form.HEADING
    is_unended = not _ENDED.search(text) or (
        len(unbracketed(text).split()) <= 5 and text.endswith(":") and not CAUSE.search(text)
    )
    if len(text) > _LONGEST_HEADING or not is_unended or text[0].islower():
        return Form.PROSE
    ends_in_a_figure = len(said[-1]) != len("YYYY") and _CELL.fullmatch(said[-1])
    return Form.ROWS if "$" in text or ends_in_a_figure else Form.HEADING


def _is_title(text: str) -> bool:
    """A long heading, or one that ends in a full stop, is told by its capitals."""
    long_words = [word for word in text.split() if len(word) > 4 and word[0].isalpha()]
    is_titled = len(long_words) > 1 and all(word[0].isupper() for word in long_words)
    return is_titled and text.lower().startswith(("item ", "note ")) and len(text) <= 2 * _LONGEST_HEADING


def _is_mostly_figures(text: str) -> bool:
    said = text.split()
    share = sum(bool(_CELL.fullmatch(word)) for word in said) / len(said)
    return not text.endswith(".") and share > (0.25 if _CELLS_IN_A_ROW.search(text) else 0.45)


def _joined_overleaf(sentences: list[Sentence]) -> list[Sentence]:
    """Mend each sentence that a page break cuts, dropping the footer and header in between."""
    joined: list[Sentence] = []
    for sentence in sentences:
        recent = (
            joined[-_FURNITURE_LINES:] if sentence.text[0].islower() and sentence.form is Form.PROSE else []
        )
        cut = next((each for each in recent[::-1] if each.form in (Form.PROSE, Form.ITEM)), None)
        if cut and cut.page == sentence.page - 1 and not _ENDED.search(cut.text):
            cut.parts += sentence.parts
            while joined[-1] is not cut:
                joined.pop()
        else:
            joined.append(sentence)
    return joined


def _connect(sentences: list[Sentence]) -> None:
    for before, sentence in pairwise(sentences):
        before.after, sentence.before = sentence, before
        if sentence.form is Form.ITEM and (before.lead or before.text.endswith(":")):
            sentence.lead = before.lead or before
            sentence.lead.items.append(sentence)
    headings: tuple[Sentence, ...] = ()
    for number, sentence in enumerate(sentences):
        if headings and sentence.page - headings[-1].page > _PAGES_A_HEADING_LASTS:
            headings = tuple(each for each in headings if sentence.page - each.page <= _PAGES_A_HEADING_LASTS)
        sentence.headings, sentence.place, sentence.stems = (
            headings,
            number / len(sentences),
            stems(sentence.text),
        )
        if sentence.form is Form.HEADING and not _is_in_a_table(sentence):
            headings = (sentence, *headings[: _HEADINGS_KEPT - 1])


def _is_in_a_table(line: Sentence) -> bool:
    """A table's short lines would crowd out the headings over it."""
    return line.text[0] in "(%" or all(each and each.form is Form.ROWS for each in (line.before, line.after))
