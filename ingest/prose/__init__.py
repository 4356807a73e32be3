"""Figures in running text, as facts."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.evidence import Document, Fact
from ...core.quantities import is_money
from ..layout import Page
from ..parsed import Section
from ..sentences import page_paragraphs, split_paragraph
from ..tables.scale_notes import read_note
from .figures import MAY_HOLD_FIGURE, find_figures
from .labels import Labelled, label_figures

__all__ = ["read_prose"]

_PER_SHARE = re.compile(r"\bper[- ](?:\w+ ){0,3}(?:share|ADS)\b|\bEPS\b", re.I)
_STANDING_NOTE = re.compile(r"^\([^()\n]*(?:illions|housands)[^\n]*\)$", re.M)
_OTHER_DOLLARS = frozenset({"CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"})
_LONGEST_SENTENCE = 1200
_NEVER_SCALED = 100_000
_PLAIN, _IN_PASSING, _GUESSED = 0.85, 0.75, 0.6


class _Setting(NamedTuple):
    document: Document
    page: Page
    heading: str
    scale: int
    """What the notes say that all their amounts are in, or 0."""


def read_prose(pages: Sequence[Page], document: Document, sections: Sequence[Section]) -> list[Fact]:
    """Each fact's one parent is the heading that its sentence stands under."""
    places = [(section.page, section.offset) for section in sections]
    notes_scale = _notes_scale(pages, sections)
    facts: list[Fact] = []
    for page in pages:
        for offset, sentence in _sentences_with_figures(page):
            if figures := find_figures(sentence):
                at = bisect_right(places, (page.number, offset))
                title = sections[at - 1].title if at else ""
                setting = _Setting(
                    document, page, title.rpartition(" > ")[2], notes_scale * ("Note " in title)
                )
                facts.extend(_fact(each, sentence, setting) for each in label_figures(sentence, figures))
    return facts


def _sentences_with_figures(page: Page) -> Iterator[tuple[int, str]]:
    text = page.text
    for first, last in page_paragraphs(page):
        if MAY_HOLD_FIGURE.search(text, first, last):
            for start, stop in split_paragraph(text, first, last):
                if stop - start < _LONGEST_SENTENCE and MAY_HOLD_FIGURE.search(text, start, stop):
                    yield start, " ".join(text[start:stop].split())


def _notes_scale(pages: Sequence[Page], sections: Sequence[Section]) -> int:
    """Some companies head their notes "(Dollars in millions)" and then write "$1,234" in sentences too."""
    opening = next((each for each in sections if "notes to" in each.title.lower()), None)
    text = next((page.text for page in pages if opening and page.number == opening.page), "")
    note = _STANDING_NOTE.search(text, opening.offset, opening.offset + 300) if opening else None
    return (read_note(note[0])[0].scale or 0) if note and "tab" not in note[0].lower() else 0


def _fact(labelled: Labelled, sentence: str, setting: _Setting) -> Fact:
    figure, document = labelled.figure, setting.document
    printed, unit, scale = sentence[figure.start : figure.stop], figure.unit or "", figure.scale
    confidence = _PLAIN if labelled.is_plain else _IN_PASSING
    if unit == "USD" and document.currency in _OTHER_DOLLARS and "US" not in printed.upper():
        unit = document.currency or unit
    if is_money(unit) and not scale:
        if _PER_SHARE.search(labelled.label) and abs(figure.number) < 1000:
            unit += "/share"
        elif figure.number.as_tuple().exponent == -2:
            confidence = _IN_PASSING  # Dollars and cents are a price, whatever the notes are in.
        elif abs(figure.number) < _NEVER_SCALED or setting.scale:
            scale, confidence = setting.scale, _IN_PASSING if setting.scale else _GUESSED
    return Fact(
        document=document.name,
        page=setting.page.number,
        label=labelled.label,
        value=figure.number.scaleb(scale),
        unit=unit,
        scale=scale,
        period=labelled.period.resolve(document.calendar) if labelled.period else None,
        printed=printed,
        quote=sentence,
        parents=(setting.heading,) if setting.heading else (),
        confidence=confidence,
        ocr=setting.page.ocr,
    )
