"""A page's characters and where each stands, from its text layer or from OCR."""

import math
import sys
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_raw

from ....core.evidence import Box
from ..ocr import read_words
from .spelling import tidy_in_place

_OCR_PIXELS = 2200
"""Along the page's longer side: 200 dots an inch on letter paper, and bounded for a poster."""

_LONGEST_STAMP = 80
_FEWEST_SHARDS = 100
_WORD_GAP = 0.12
"""In line heights; a space is about twice this."""

Word = tuple[str, Box]


class Glyphs(NamedTuple):
    """`locate` boxes a character on the page as it is turned to be read, and `place` turns a box back."""

    text: str
    locate: Callable[[int], Box]
    place: Callable[[Box], Box] | None = None


def printed_glyphs(text_page: pdfium.PdfTextPage) -> Glyphs:
    handle, rect, get_box = text_page.raw, pdfium_raw.FS_RECTF(), pdfium_raw.FPDFText_GetLooseCharBox

    def locate(offset: int) -> Box:
        get_box(handle, offset, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    text = tidy_in_place(_characters(text_page))
    turns = _quarter_turns(text_page, text)
    text = _without_stamps(text_page, text, turns)
    if not turns:
        return word_glyphs(_regrouped(text, locate)) if _is_shattered(text) else Glyphs(text, locate)
    return Glyphs(text, lambda offset: _turn(locate(offset), turns), lambda box: _turn(box, 4 - turns))


def _is_shattered(text: str) -> bool:
    """Some writers draw each letter alone, and PDFium then takes each for a line."""
    return text.count("\n") > max(_FEWEST_SHARDS, len(text) / 6)


def _regrouped(text: str, locate: Callable[[int], Box]) -> list[Word]:
    """Words made anew from where the letters stand."""
    words: list[Word] = []
    for at, letter in enumerate(text):
        if letter.isspace():
            continue
        left, bottom, right, top = box = locate(at)
        word, (start, low, end, high) = words[-1] if words else ("", box)
        height = max(top - bottom, high - low)
        if word and abs(bottom - low) < height / 2 and -height / 2 < left - end < _WORD_GAP * height:
            words[-1] = word + letter, (start, min(low, bottom), right, max(high, top))
        else:
            words.append((letter, box))
    return words


def _characters(text_page: pdfium.PdfTextPage) -> str:
    """One character for each that PDFium can locate. Its bulk text leaves out those it cannot name."""
    text, count = text_page.get_text_range(), text_page.count_chars()
    if len(text) == count:
        return text
    codes = (pdfium_raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
    return "".join(" " if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else chr(code) for code in codes)


def _quarter_turns(text_page: pdfium.PdfTextPage, text: str) -> int:
    """How far most of the text is turned clockwise, as a wide table often is."""
    samples = [at for at in range(0, len(text), len(text) // 7 + 1) if not text[at].isspace()]
    turns = [_turns_at(text_page, at) for at in samples]
    return max(range(4), key=turns.count)


def _turns_at(text_page: pdfium.PdfTextPage, at: int) -> int:
    return round(pdfium_raw.FPDFText_GetCharAngle(text_page.raw, at) / (math.pi / 2)) % 4


def _without_stamps(text_page: pdfium.PdfTextPage, text: str, turns: int) -> str:
    """Blanks a few words written first or last and set sideways, such as "For personal use only"."""

    def is_in_stamp(at: int) -> bool:
        return text[at].isspace() or _turns_at(text_page, at) != turns

    first = sum(1 for _ in takewhile(is_in_stamp, range(min(len(text), _LONGEST_STAMP))))
    last = sum(1 for _ in takewhile(is_in_stamp, range(len(text) - 1, first, -1)[:_LONGEST_STAMP]))
    first, last = (count if count < _LONGEST_STAMP else 0 for count in (first, last))
    return " " * first + text[first : len(text) - last] + " " * last


def _turn(box: Box, turns: int) -> Box:
    for _ in range(turns):
        left, bottom, right, top = box
        box = -top, left, -bottom, right
    return box


def scanned_glyphs(page: pdfium.PdfPage) -> Glyphs:
    scale = _OCR_PIXELS / max(page.get_size())
    bitmap = page.render(scale=scale)  # pyright: ignore[reportArgumentType]
    to_page = bitmap.get_posconv(page).to_page

    def place(box: Box) -> Box:
        left, bottom, right, top = (round(edge * scale) for edge in box)
        xs, ys = zip(to_page(left, bitmap.height - bottom), to_page(right, bitmap.height - top), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    words = [
        (text, (left / scale, bottom / scale, right / scale, top / scale))
        for text, (left, bottom, right, top) in read_words(bitmap.to_pil())
    ]
    return word_glyphs(words)._replace(place=place)


def word_glyphs(words: list[Word]) -> Glyphs:
    """Loose words set in lines, each word's box shared evenly among its characters."""
    characters: list[str] = []
    boxes: list[Box] = []
    columns = _page_columns([word for word in words if word[0].strip()])
    for line in (line for column in columns for line in _word_lines(column)):
        bottom, top = (sum(box[edge] for _, box in line) / len(line) for edge in (1, 3))
        for text, (left, _, right, _) in line:
            step = (right - left) / len(text)
            characters += [*text, " "]
            boxes += [(left + n * step, bottom, left + (n + 1) * step, top) for n in range(len(text) + 1)]
        characters[-1] = "\n"
    return Glyphs(tidy_in_place("".join(characters)), boxes.__getitem__)


def _page_columns(words: list[Word]) -> list[list[Word]]:
    """Cut at a gutter that few words cross, with running text on one side and words on the other."""
    if not words:
        return []
    left, right = min(box[0] for _, box in words), max(box[2] for _, box in words)
    places = [left + (right - left) * share / 100 for share in range(38, 63)]
    gutter = min(places, key=lambda x: sum(box[0] - 3 < x < box[2] + 3 for _, box in words))
    crossing = sum(box[0] - 3 < gutter < box[2] + 3 for _, box in words)
    sides = [word for word in words if word[1][0] < gutter], [word for word in words if word[1][0] >= gutter]
    lines = [_word_lines(side) for side in sides]
    prose = [
        sum(sum(text.isalpha() for text, _ in line) > 6 for line in side) / max(len(side), 1)
        for side in lines
    ]
    labelled = sum(line[0][0].isalpha() for line in lines[1]) / max(len(lines[1]), 1)
    is_split = crossing <= 0.1 * len(lines[0]) and max(prose) > 0.5 and labelled > 0.5
    return list(sides) if is_split else [words]


def _word_lines(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    floor = math.inf
    for word in sorted(words, key=lambda word: -word[1][1] - word[1][3]):
        _, bottom, _, top = word[1]
        if (bottom + top) / 2 < floor:
            lines.append([])
            floor = bottom
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word[1][0]) for line in lines]
