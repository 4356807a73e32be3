"""Which segment's results a sentence stands among.

"Revenue rose 4% on higher volume" reads the same under the whole company and under each of its segments,
and the heading that tells them apart may be pages back.
"""

import re
from collections.abc import Iterator, Sequence

from .sentence import Form, Sentence
from .wording import NEUTRAL, WHOLE_COMPANY, Stems, holds, stems, unbracketed

_PAGES_A_SEGMENT_LASTS = 7
_LISTS_SEGMENTS = re.compile(
    r"\b(?:segments|divisions)\b[^.]{0,80}?(?::|\s[-–—]\s|[–—]|\b(?:are|includes?|of)\b)(.*)"
)
_BETWEEN_NAMES = re.compile(r"[,;:.()“”\"]|\band\b")


def mark_segments(sentences: Sequence[Sentence]) -> None:
    lists = list(_lists(sentences))
    opened: Sentence | None = None
    run: list[Sentence] = []
    for sentence in sentences:
        if opened and _has_left(opened, sentence):
            opened = None
        if sentence.form is Form.HEADING and any(_is_listed(_name(sentence), each) for each in lists):
            for each in run if opened and _name(opened) != _name(sentence) else ():
                each.is_among_segments = True
            opened, run = sentence, []
        run.append(sentence)
        sentence.segment = _name(opened) if opened else ()


def _lists(sentences: Sequence[Sentence]) -> Iterator[list[Stems]]:
    """The capitalised pieces of each sentence that lists the segments."""
    for sentence in sentences:
        if sentence.form is Form.PROSE and (found := _LISTS_SEGMENTS.search(sentence.text)):
            text = unbracketed("; ".join([found[1], *(item.text[:60] for item in sentence.items)]))
            pieces = (piece.strip().removeprefix("the ") for piece in _BETWEEN_NAMES.split(text))
            names = [_essence(piece) for piece in pieces if piece[:1].isupper()]
            if len(names) > 1:
                yield names


def _is_listed(name: Stems, pieces: list[Stems]) -> bool:
    """A name with a comma or an "and" in it is several pieces in a row."""
    starts = any(piece and name[: len(piece)] == piece for piece in pieces)
    return starts and holds(tuple(stem for piece in pieces for stem in piece), name)


def _name(heading: Sentence) -> Stems:
    return _essence(unbracketed(heading.text))


def _essence(text: str) -> Stems:
    return tuple(stem for stem in stems(text) if stem not in NEUTRAL and stem.isalpha())


def _has_left(opened: Sentence, sentence: Sentence) -> bool:
    if sentence.page - opened.page > _PAGES_A_SEGMENT_LASTS:
        return True
    is_elsewhere = sentence.section.partition(" > ")[0] != opened.section.partition(" > ")[0]
    return is_elsewhere or (sentence.form is Form.HEADING and bool(WHOLE_COMPANY.match(sentence.text)))
