"""What the text over a table says of it: its title, its caption, its scale and its period."""

import re
from collections import Counter
from typing import NamedTuple

from ..layout import Page
from .headings import Heading, read_heading, without_marks
from .scale_notes import NO_NOTE, ScaleNote, read_note
from .vocabulary import statement_kinds, traits

_TITLE_WORDS = 16
_TITLE_LINES = 9
_CAPTION_LINES = 10
_CAPTION_LENGTH = 400
_EDGE_LINES = 4
_SENTENCE_END = re.compile(r"(?<=[a-z\d)”%][.:])(?<!Inc\.)(?<!No\.)(?<!Co\.)\s+(?=[A-Z])")
_FOOTNOTE = re.compile(r"(?:\(\w\)|\(Note ?\d?\)|[*•†]|\d\s(?=[A-Z]\w+ [a-z]+ [a-z]+ [a-z]))")
_NUMBERED_HEADING = re.compile(r"(?:Note )?\d\d?(?:\.\d\d?)?[.:]? [A-Z][^\d.]{,80}")
_FIGURES = re.compile(r"[$£€]\s?[1-9]|\d%|\d,\d{3}|[a-z]{3}\. [A-Z]")
_STATED_SCALE = re.compile(r"\([^()]*(?:illions|ousands|000)[^()]*\)|\bin (?:[mb]illions|thousands)\b.*")
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Surroundings(NamedTuple):
    titles: tuple[str, ...]
    """The headings directly over the table, top first."""
    caption: str
    subheading: str
    """The nearest heading over the paragraphs before it."""
    company: str
    note: ScaleNote
    period_lines: tuple[Heading, ...]


def running_heads(pages: list[Page]) -> frozenset[str]:
    """The lines, less their digits, that recur at the top or foot of pages."""
    counts: Counter[str] = Counter()
    for page in pages:
        edges = page.text[:400].split("\n")[:_EDGE_LINES] + page.text[-200:].split("\n")[-2:]
        counts.update({line.translate(_NO_DIGITS).strip() for line in edges})
    return frozenset(line for line, count in counts.items() if count > max(5, len(pages) // 16))


def read_surroundings(lines: list[str], running: frozenset[str]) -> Surroundings:
    """`lines` run from the table before, or the top of the page, down to the column headings."""
    titles: list[str] = []
    period_lines: list[Heading] = []
    company, note = "", NO_NOTE
    at = len(lines)
    while at and len(titles) < 4 and len(lines) - at < _TITLE_LINES and _stands_alone(lines, at - 1):
        at -= 1
        heading = read_heading(lines[at])
        found = traits(heading.words)
        note = note.over(heading.note)
        if "footer" in found:
            continue
        if heading.mentions and (len(heading.words) < 12 or not _is_running(lines[at], running)):
            period_lines.append(heading)
        if "company_name" in found and "parent_only" not in found and not statement_kinds(lines[at]):
            company = company or heading.words
        elif "filler" not in found and len(heading.words) > 2 and not _is_running(lines[at], running):
            titles.insert(0, without_marks(read_note(lines[at])[1]))
    caption = _caption(lines[max(0, at - _CAPTION_LINES) : at])
    if stated := _STATED_SCALE.search(caption):
        note = note.over(read_note(stated[0])[0])
    earlier_note, subheading = read_note(find_subheading(lines[:at], running))
    return Surroundings(
        tuple(titles),
        caption[:_CAPTION_LENGTH],
        subheading,
        company,
        note.over(earlier_note),
        tuple(period_lines),
    )


def _is_running(line: str, running: frozenset[str]) -> bool:
    return line.translate(_NO_DIGITS).strip() in running and not statement_kinds(line)


def _stands_alone(lines: list[str], at: int) -> bool:
    """A heading or a note on scale, as against a sentence or any line of one."""
    line = lines[at]
    words = line.count(" ") + 1
    if words > 2 * _TITLE_WORDS:
        return False
    is_carried_over = at > 0 and _runs_on(lines[at - 1])
    if line[0] == "(" and line[-1] == ")":
        return not is_carried_over or not _is_sentence_like(lines[at - 1])
    if words > _TITLE_WORDS + 6 * line.isupper() or (words > 5 and _FOOTNOTE.match(line)):
        return (
            not line.endswith(".") and read_note(line)[0].scale is not None and len(read_note(line)[1]) < 60
        )
    if line[-1] in ".;" or (line[-1] == "," and not line[-2:-1].isdigit()):
        return "company_name" in traits(line) and not _is_sentence_like(line)
    if line[-1] == ":" and (is_carried_over or "introduces" in traits(line)):
        return False
    if line[0].isupper() and line.endswith("):") and not _is_sentence_like(line.partition("(")[0]):
        return True
    if line[0].islower():
        return not is_carried_over and len(read_heading(line).words) < 12
    return not (_FIGURES.search(line) and words > 4)


def _is_sentence_like(line: str) -> bool:
    words = line.split()
    return len(words) > 6 and sum(word.islower() for word in words) > 0.55 * len(words)


def _runs_on(line: str) -> bool:
    """Whether the next line carries on its sentence."""
    if len(line) <= 42 or line[-1] in ".:)" or line.isupper() or _NUMBERED_HEADING.fullmatch(line):
        return False
    return len(line) > 90 or _is_sentence_like(line)


def _caption(lines: list[str]) -> str:
    """The last sentence of the paragraph above that points to a table."""
    start = len(lines) - 1
    while start > 0 and (_runs_on(lines[start - 1]) or lines[start][0].islower()):
        start -= 1
    if start < 0 or (_FOOTNOTE.match(lines[start]) and not lines[-1].endswith(":")):
        return ""
    sentences = _SENTENCE_END.split(" ".join(lines[start:])[-4 * _CAPTION_LENGTH :])
    pointing = (
        each for each in reversed(sentences[-4:]) if each[-1] == ":" or "introduces" in traits(each[:200])
    )
    return next(pointing, "")


def find_subheading(lines: list[str], running: frozenset[str]) -> str:
    for at in reversed(range(len(lines) - 1)):
        line = lines[at]
        if len(line) > 90 or line[-1] in ".,;:" or line[0].islower() or lines[at + 1][0].islower():
            continue
        if (at and _runs_on(lines[at - 1])) or _runs_on(line) or not _stands_alone(lines, at):
            continue
        if (
            len(line) > 3
            and not traits(line) & {"filler", "company_name", "footer"}
            and not _is_running(line, running)
        ):
            return without_marks(line)
    return ""
