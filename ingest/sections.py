"""A document's headings: Parts, Items, Notes, their equivalents in other reports, and sub-headings."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .layout import Page
from .parsed import Section

_KNOWN = tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
_NAMED = re.compile(
    rf"(?P<part>{'|'.join(_KNOWN['parts'])})|"
    + "|".join(f"(?P<{kind}>{_KNOWN[kind]})" for kind in ("notes", "audit", "statement", "closing"))
)
_MARK = r"\s*[-–—.:|)]*\s*"
_ITEM = re.compile(
    rf"(?:part\s+[iv]+{_MARK},?\s*)?items?\s*(\d\d?(?:\.\d\d|[a-k]\b)?)(?![,\d]){_MARK}(.*)", re.I
)
_PART = re.compile(rf"part\s+(i{{1,3}}|iv)\b{_MARK}(.*)", re.I)
_NOTE = re.compile(rf"((?i:note)\s*)?\(?(\d\d?)(?![\d,]|\.\d){_MARK}([A-Z][^$]*)?")
_LISTED = re.compile(r"(?:\s|\.\.)(?:[A-Z]-)?\d{1,3}$")
_SMALL_WORDS = frozenset(_KNOWN["small_words"].split())
_STATEMENTS = "Financial Statements"
_LONGEST_HEADING, _LONGEST_SUBHEADING = 150, 70
_LONGEST_OVERFLOW = 32
_STATEMENT_IN_LIST = re.compile(r"\W*(?:Consolidated (?:Statement|Balance)|Notes to Cons)")
_NOT_IN_HEADINGS = re.compile(r"[$£€¥%☐☑☒]|\d,\d")
_RUN_IN = re.compile(r"(?:Item|ITEM|Note|NOTE) \d\d?[A-C]?\. [A-Z][^.]{3,140}(?=\. [A-Z])")
_EDGE_LINES = 3
_RUNNING_PAGES = 4


class _Line(NamedTuple):
    offset: int
    text: str
    previous: str
    following: str
    in_grid: bool


def find_sections(pages: Sequence[Page]) -> list[Section]:
    running = _running_heads(pages)
    outline = _Outline()
    sections: list[Section] = []
    for page in pages:
        lines = list(_short_lines(page))
        if _is_contents(lines):
            continue
        for line in lines:
            if outline.read(line, line.text in running):
                title = " > ".join(filter(None, outline.path))
                if not sections or sections[-1].title != title:
                    sections.append(Section(page.number, line.offset, title))
    return sections


@dataclass(slots=True)
class _Outline:
    """The headings in force: an Item or part, a Note or statement, and a sub-heading."""

    path: list[str] = field(default_factory=lambda: ["", "", ""])
    item: str = ""
    note: int | None = None
    """The last Note's number: 0 before the first, None outside the notes."""
    style: str = ""
    """What the Notes' numbers follow, which tells them from the numbered parts within them."""
    seen: set[str] = field(default_factory=set)

    def read(self, line: _Line, is_running: bool) -> bool:
        """Whether the line opens a section. A running head can do so only on its first page."""
        if is_running and line.text in self.seen:
            return False
        if _LISTED.search(line.text) and not _ITEM.fullmatch(line.text) and not _NOTE.fullmatch(line.text):
            return False
        if is_running:
            self.seen.add(line.text)
        if self._item(line) or self._note(line) or self._named(line):
            return True
        return not is_running and _is_subheading(line) and self._open(2, _tidy(line.text))

    def _open(self, level: int, title: str) -> bool:
        self.path[level:] = [title, "", ""][: 3 - level]
        return True

    def _item(self, line: _Line) -> bool:
        if line.text[0] not in "IP" or _continues(line.previous):
            return False
        if item := _ITEM.fullmatch(line.text):
            number, title = item[1].upper(), _heading_part(item[2] or line.following)
            if not title or _LISTED.search(title) or self.path[0] == f"Item {number}. {title}":
                return False
            if not item[2] and number == self.item:
                return False
            self.item, self.note = number, None
            return self._open(0, f"Item {number}. {title}")
        part = _PART.fullmatch(line.text)
        if not part or (part[2] and not _heading_part(part[2])) or f"part {part[1]}" in self.seen:
            return False
        self.seen.add(f"part {part[1]}")
        return self._open(0, f"Part {part[1].upper()}. {_heading_part(part[2])}".rstrip(". "))

    def _note(self, line: _Line) -> bool:
        match = _NOTE.fullmatch(line.text) if line.text[0] in "N(123456789" else None
        if not match or _continues(line.previous):
            return False
        number, style = int(match[2]), "Note" if match[1] else line.text[0] if line.text[0] == "(" else ""
        if self.note is None and number == 1 and "notes to" in line.previous[:200].lower():
            self.note = 0
        if self.note and style != self.style and not (match[1] and number == 1):
            return False
        if match[1]:
            in_order = number == 1 or 0 < number - (self.note or 0) <= 4
        else:
            in_order = self.note is not None and 0 < number - self.note <= 3 and _is_bare_note(line, match[3])
        title = _heading_part(_with_overflow(match[3], line) if match[3] else line.following)
        if not in_order or not title or _LISTED.search(title):
            return False
        self.note, self.style = number, style
        self._enter_statements()
        return self._open(1, f"Note {number}. {title}")

    def _named(self, line: _Line) -> bool:
        match = _NAMED.fullmatch(line.text.lower().replace("’", "'"))
        if not match or _continues(line.previous) or (match["part"] and line.following[:1].islower()):
            return False
        title = _tidy(line.text)
        if match["closing"]:
            self.item, self.note = "", None
            return self._open(0, title)
        if match["part"]:
            is_outer = not self.note and (not self.item or self.item in ("15", "16"))
            return is_outer and not line.in_grid and self._open(0, title)
        if _is_listed_statement(line):
            return False
        if match["statement"] and self.note and not re.match(r"(?i)company|parent", title):
            return self._open(2, title)
        if match["notes"] and self.note:
            return False
        if match["notes"] or match["audit"]:
            self._enter_statements()
        self.note = 0 if match["notes"] else None
        return self._open(1, title)

    def _enter_statements(self) -> None:
        """Statements are often bound in after the last Item, which they are no part of."""
        if "financial statements" not in self.path[0].lower() and self.item != "9A":
            self._open(0, _STATEMENTS)


def _short_lines(page: Page) -> Iterator[_Line]:
    in_grids = {row.start for grid in page.grids for row in grid.rows if len(row.cells) > 1}
    lines = page.text.split("\n")
    offset, previous = 0, ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        # A numbered heading may run on into its first paragraph.
        run_in = _RUN_IN.match(line)
        text = run_in[0] if run_in else line
        if 3 < len(text) <= _LONGEST_HEADING and not text[0].islower() and (text := " ".join(text.split())):
            after = line[run_in.end() + 2 :] if run_in else following.strip()
            yield _Line(offset, text, previous, after, offset in in_grids)
        offset += len(line) + 1
        previous = line


def _running_heads(pages: Sequence[Page]) -> set[str]:
    counts: Counter[str] = Counter()
    for page in pages:
        edges = page.text.split("\n", _EDGE_LINES)[:_EDGE_LINES] + page.text.rsplit("\n", 2)[1:]
        counts.update({" ".join(line.split()) for line in edges if len(line) <= _LONGEST_HEADING})
    return {line for line, count in counts.items() if count >= _RUNNING_PAGES}


def _is_contents(lines: list[_Line]) -> bool:
    """Most of its Items, or many well-known headings, have a page number beside them."""
    items = [line for line in lines if line.text[0] == "I" and _ITEM.fullmatch(line.text)]
    listed = sum(
        bool(_LISTED.search(line.text, 8) or line.following.isdecimal() or _ITEM.match(line.following))
        for line in items
    )
    return listed >= 4 and 2 * listed > len(items)


def _continues(previous: str) -> bool:
    """The line before breaks off in mid-sentence, so this one is a cross-reference at most."""
    last = previous[previous.rstrip().rfind(" ") + 1 :].strip()
    return last in _SMALL_WORDS or last.lower() in ("see", "under", "our") or last.endswith((",", "“"))


def _is_bare_note(line: _Line, title: str | None) -> bool:
    """A number without the word "Note" may as well start a footnote, a list item or a date."""
    if not title or len(line.text) > 100 or line.text[-1] in ".,;" or any(map(str.isdigit, title[:14])):
        return False
    return not line.following[:1].islower() or len(line.following) <= _LONGEST_OVERFLOW


def _with_overflow(title: str, line: _Line) -> str:
    overflows = line.following[:1].islower() and len(line.following) <= _LONGEST_OVERFLOW
    return f"{title} {line.following}" if overflows else title


def _is_listed_statement(line: _Line) -> bool:
    """An index names one statement after another."""
    ends_list = line.text.startswith("Notes") and _STATEMENT_IN_LIST.match(line.previous)
    return bool(ends_list or _STATEMENT_IN_LIST.match(line.following))


def _is_subheading(line: _Line) -> bool:
    text = line.text
    if line.in_grid or len(text) > _LONGEST_SUBHEADING or text[-1] in ".,;)" or not text[0].isalpha():
        return False
    if len(line.following) < max(45, len(text) + 10) or not line.following[0].isupper():
        return False
    if _continues(line.previous) or _NOT_IN_HEADINGS.search(text) or text.lower() == "table of contents":
        return False
    words = text.split()
    is_titled = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
    return words[-1] not in _SMALL_WORDS and (
        is_titled or (len(words) <= 6 and line.previous.rstrip()[-1:] in ".”")
    )


def _heading_part(text: str) -> str:
    """The title that follows a number, less any text that runs on after it; empty if it reads as prose."""
    title = re.split(r"(?<=[a-zA-Z]{3})\.\s", text.strip(), maxsplit=1)[0].strip(" .:")
    is_prose = not (title[:1].isupper() or title[:1] == "[") or len(title) > _LONGEST_HEADING or "”" in title
    return "" if is_prose or title.lower().endswith("continued)") else _tidy(title)


def _tidy(title: str) -> str:
    title = title.rstrip(":")
    if not title.isupper():
        return title
    return " ".join(_recased(word, index) for index, word in enumerate(title.split()))


def _recased(word: str, index: int) -> str:
    if index and word.lower() in _SMALL_WORDS:
        return word.lower()
    is_code = word[0].isdigit() or re.split(r"['’]", word)[0].strip("(),") in _KNOWN["acronyms"]
    return word.replace("’S", "’s").replace("'S", "'s") if is_code else word.capitalize()
