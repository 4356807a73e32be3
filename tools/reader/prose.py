"""A document as sentences, each knowing its headings, its list and its neighbours."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from math import log

from ...core.evidence import Citation, Document
from ...core.words import squeeze
from ...ingest.library.contents import Contents
from ...ingest.sentences import BULLETS, paragraphs, split_paragraph
from .wording import Stems, stems

_HEADINGS_KEPT, _PAGES_A_HEADING_LASTS = 6, 2
_LONGEST_HEADING = 90
_FURNITURE_LINES = 5
_ENDED = re.compile(r"[.?!:;][\"”’)]*$")
_CELL = re.compile(r"[$£€¥(]*[-–—\d][\d,.%)]*|[$£€¥%]")
_SHORT_FORM = re.compile(r"\((?:the )?[“\"]?([A-Z][A-Z&]{1,5})[”\"]?\)")
_BACK_LINK = "Table of Contents"
_CELLS_IN_A_ROW = re.compile(r"[\d)%—] [$(]*\d")
_TICK_BOX = re.compile(r"[☐☒☑]")


class Form(Enum):
    PROSE = auto()
    ITEM = auto()
    HEADING = auto()
    ROWS = auto()


@dataclass(eq=False, slots=True)
class Sentence:
    document: Document
    parts: list[Citation]
    """Two where it runs on overleaf."""
    form: Form
    section: str = ""
    headings: tuple["Sentence", ...] = ()
    """The last few before it, nearest first. Plain text does not show which of them are still in force."""
    before: "Sentence | None" = None
    after: "Sentence | None" = None
    lead: "Sentence | None" = None
    """For a list item, the sentence that introduces the list."""
    items: list["Sentence"] = field(default_factory=list)
    place: float = 0.0
    """How far through the document it stands, from 0 to 1."""
    stems: Stems = ()

    @property
    def text(self) -> str:
        return " ".join(part.quote for part in self.parts)

    @property
    def page(self) -> int:
        return self.parts[0].page

    @property
    def heading(self) -> str:
        return self.headings[0].text if self.headings else ""

    def following(self) -> Iterator["Sentence"]:
        """The prose after it and its list, up to the next heading or table."""
        sentence = self.after
        while sentence and sentence.form in (Form.PROSE, Form.ITEM):
            if sentence.lead is None:
                yield sentence
            sentence = sentence.after


class Prose:
    def __init__(self, document: Document, contents: Contents) -> None:
        self.document = document
        self.sentences = _joined_overleaf(list(_read(document, contents)))
        _connect(self.sentences)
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
        """Of a word that `count` sentences hold. The padding keeps a short document from making all words common."""
        return log((len(self.sentences) + 200) / (count + 3))


def holds(text: Stems, phrase: Stems) -> bool:
    if phrase[0] not in text:
        return False
    return len(phrase) == 1 or any(text[at : at + len(phrase)] == phrase for at in range(len(text)))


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
    cells = sum(bool(_CELL.fullmatch(word)) for word in said)
    if mark in BULLETS and mark != "*":
        return Form.ITEM
    is_dense = cells > 0.45 * len(said) or (cells > 0.25 * len(said) and _CELLS_IN_A_ROW.search(text))
    if (is_dense and not text.endswith(".")) or _TICK_BOX.search(text):
        is_years = (
            all(len(word) == 4 or not _CELL.fullmatch(word) for word in said) and len(said) == 3 > cells
        )
        return Form.HEADING if is_years else Form.ROWS
    is_short = len(text) <= _LONGEST_HEADING and (
        not _ENDED.search(text) or (len(said) <= 5 and text[-1] == ":")
    )
    if is_short and not text[0].islower():
        return (
            Form.ROWS if "$" in text or (len(said[-1]) != 4 and _CELL.fullmatch(said[-1])) else Form.HEADING
        )
    return Form.PROSE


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
    headings: tuple[Sentence, ...] = ()
    before = None
    for number, sentence in enumerate(sentences):
        if headings and sentence.page - headings[-1].page > _PAGES_A_HEADING_LASTS:
            headings = tuple(each for each in headings if sentence.page - each.page <= _PAGES_A_HEADING_LASTS)
        sentence.headings, sentence.before = headings, before
        sentence.place, sentence.stems = number / len(sentences), stems(sentence.text)
        if before:
            before.after = sentence
            if sentence.form is Form.ITEM and (lead := before.lead or (before.text.endswith(":") and before)):
                sentence.lead = lead
                lead.items.append(sentence)
        if sentence.form is Form.HEADING and not _heads_a_column(
            sentence, sentences[number + 1 : number + 4]
        ):
            headings = (sentence, *headings[: _HEADINGS_KEPT - 1])
        before = sentence


def _heads_a_column(heading: Sentence, following: list[Sentence]) -> bool:
    """Short lines inside a table would crowd out the headings over it."""
    is_after_rows = heading.before is not None and heading.before.form is not Form.PROSE
    return heading.text[0] in "(%" or (
        is_after_rows
        and bool(following)
        and following[0].form is Form.ROWS
        and heading.before.form is Form.ROWS
    )
