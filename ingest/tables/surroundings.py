"""What the text over a table says of it: its title, its caption, its scale and its period."""

import re
from typing import NamedTuple

from .headings import Heading, read_heading
from .rows import without_marks
from .scale_notes import NO_NOTE, ScaleNote, read_note
from .vocabulary import traits

_TITLE_WORDS = 14
_CAPTION_LINES = 5
_CAPTION_LENGTH = 400
_SENTENCE_END = re.compile(r"(?<=[a-z\d)”%][.:])\s+(?=[A-Z])(?<!Inc\. )(?<!No\. )")
_FOOTNOTE = re.compile(r"\(\w\)|[*•]|\d\s[A-Z]\w+ [a-z]")
_STATED_SCALE = re.compile(r"\([^()]*(?:illions|ousands|000)[^()]*\)|\bin (?:[mb]illions|thousands)\b.*")


class Surroundings(NamedTuple):
    titles: tuple[str, ...]
    """The headings directly over the table, top first."""
    caption: str
    earlier_title: str
    """The nearest heading above the caption's paragraph."""
    company: str
    note: ScaleNote
    period_lines: tuple[Heading, ...]
    continued: bool


def read_surroundings(lines: list[str]) -> Surroundings:
    """`lines` run from the table before, or the top of the page, down to the column headings."""
    titles: list[str] = []
    period_lines: list[Heading] = []
    company, note, continued = "", NO_NOTE, False
    at = len(lines)
    while at and len(titles) < 4 and len(lines) - at < 9 and _stands_alone(lines, at - 1):
        at -= 1
        heading = read_heading(lines[at])
        found = traits(heading.words)
        note, continued = note.over(heading.note), continued or "continued" in found
        if heading.mentions:
            period_lines.append(heading)
        if "company_name" in found and "parent_only" not in found and not company:
            company = heading.words
        elif "filler" not in found:
            titles.insert(0, without_marks(read_note(lines[at])[1]))
    caption = _caption(lines[max(0, at - _CAPTION_LINES) : at], is_adjacent=not titles)
    if stated := _STATED_SCALE.search(caption):
        note = note.over(read_note(stated[0])[0])
    earlier = "" if titles else _earlier_title(lines, at)
    return Surroundings(tuple(titles), caption, earlier, company, note, tuple(period_lines), continued)


def _stands_alone(lines: list[str], at: int) -> bool:
    """A heading or a note on scale, as against a sentence or the last line of one."""
    line = lines[at]
    if line[0] == "(" and line[-1] == ")" and len(line) < 160:
        return not (at and _runs_on(lines[at - 1]))
    words = line.count(" ") + 1
    if words > _TITLE_WORDS + 6 * line.isupper() or _FOOTNOTE.match(line) and words > 5:
        return False
    if line[-1] in ".:;," and "company_name" not in traits(line) and (line[-1] != ":" or " follow" in line or words > 8):
        return False
    if line[0].islower() or (at and _runs_on(lines[at - 1]) and not line.isupper() and line[-1] in ":)"):
        return not (at and _runs_on(lines[at - 1])) and len(read_heading(line).words) < 12
    return True


def _runs_on(line: str) -> bool:
    return len(line) > 70 and line[-1] not in ".:)" and not line.isupper()


def _caption(lines: list[str], is_adjacent: bool) -> str:
    """The sentence that introduces the table: the last one, unless an earlier one points to it."""
    start = len(lines) - 1
    while start > 0 and (_runs_on(lines[start - 1]) or lines[start][0].islower()):
        start -= 1
    if start < 0 or _FOOTNOTE.match(lines[start]):
        return ""
    sentences = _SENTENCE_END.split(" ".join(lines[start:])[-3 * _CAPTION_LENGTH :])
    pointing = [each for each in sentences if each[-1] == ":" or "table" in each or " follow" in each]
    if not pointing and not is_adjacent:
        return ""
    return (pointing or sentences)[-1][-_CAPTION_LENGTH:]


def _earlier_title(lines: list[str], below: int) -> str:
    for at in reversed(range(below)):
        line = lines[at]
        if len(line) < 90 and line[-1] not in ".,;" and not line[0].islower() and _stands_alone(lines, at):
            if not (at and _runs_on(lines[at - 1])) and not traits(line) & {"filler", "company_name"}:
                return without_marks(line)
    return ""
