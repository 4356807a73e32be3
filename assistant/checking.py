"""Ties out a draft, or audits another model's answer to a question."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import InputError
from ..core.words import words
from ..ingest.parse import read_layout
from ..ingest.readers.flow import decode
from ..ingest.readers.limits import MAX_FILE_BYTES, check_size
from ..tools.checker import Finding, Verdict
from ..tools.checker.drafts import Statement, statements
from ..tools.checker.findings import overall
from .answer import Answer, citation_dict, json_number
from .auditing import audited

if TYPE_CHECKING:
    from .toolbox import Toolbox

MAX_STATEMENTS = 2_000
_MARKDOWN = (".md", ".markdown")
_PLAIN = (".txt", *_MARKDOWN)
_PARAGRAPHED = (".docx", *_MARKDOWN)
_OPENING_WORDS = 5


@dataclass(frozen=True)
class Tieout:
    """What was found for each claim of a draft, in the draft's order."""

    findings: tuple[Finding, ...]
    statements: tuple[Statement, ...] = ()
    """All that was read, headings too."""
    source: Path | None = None
    audit: Finding | None = None
    """The last finding, where the text answers a question: whether it ends where Tieout's own answer does."""

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def status(self) -> Verdict:
        return overall(finding.status for finding in self)

    @property
    def is_trusted(self) -> bool:
        """An audited answer agrees with Tieout's own or, failing a comparison, nothing contradicts it."""
        return (
            self.audit.status is Verdict.SUPPORTED if self.audit else self.status is not Verdict.CONTRADICTED
        )

    def __str__(self) -> str:
        counts = Counter(finding.status for finding in self)
        return ", ".join(f"{counts[status]} {status}" for status in Verdict)

    def to_dicts(self) -> list[dict[str, Any]]:
        """Each claim as `--json` prints it."""
        return [
            {
                "line": finding.line,
                "text": finding.text,
                "status": str(finding.status),
                "citations": [citation_dict(citation) for citation in finding.citations],
                "reason": finding.reason,
                "checks": [
                    {
                        "text": each.text,
                        "status": str(each.status),
                        "value": json_number(each.value),
                        "unit": each.unit,
                    }
                    for each in finding.checks
                ],
            }
            for finding in self
        ]


def check(
    toolbox: "Toolbox",
    draft: Path | str,
    *,
    question: str | None = None,
    documents: Sequence[str] = (),
    own: Answer | None = None,
    figures_only: bool = False,
) -> Tieout:
    """A Path is a file and a str is Markdown. `own` is Tieout's own answer to `question`.

    `figures_only` leaves out prose and quotes, which take the most time.
    """
    if not toolbox.library.documents():
        raise InputError(
            "The library is empty, so there is nothing to check against. Add a filing with: tieout add FILE"
        )
    read = _read_file(draft) if isinstance(draft, Path) else _read_text(draft)
    if len(read) > MAX_STATEMENTS:
        raise InputError(
            f"The draft has {len(read):,} sentences and cells; the limit is {MAX_STATEMENTS:,}. "
            "Check it in parts."
        )
    findings = list(toolbox.checker.check(read, documents, question, figures_only))
    audit = (
        audited(read, toolbox.linker.link(question, documents=documents), own) if question and read else None
    )
    source = draft if isinstance(draft, Path) else None
    return Tieout((*findings, *filter(None, [audit])), tuple(read), source, audit)


def _read_file(path: Path) -> list[Statement]:
    try:
        check_size(path.stat().st_size, MAX_FILE_BYTES, path.name)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    suffix = path.suffix.lower()
    read = statements(read_layout(data, path.name).pages, is_wrapped=suffix not in _PARAGRAPHED)
    return list(_on_source_lines(read, decode(data, path.name)) if suffix in _PLAIN else read)


def _read_text(text: str) -> list[Statement]:
    if not text.strip():
        raise InputError("The text to check is empty.")
    # Chat models end a line where they mean to, though Markdown would run it on.
    broken = re.sub(r"\n(?![a-z])", "  \n", text.strip())
    layout = read_layout(broken.encode("utf-8-sig", "replace"), "text.md")
    return list(_on_source_lines(statements(layout.pages, is_wrapped=False), text))


def _on_source_lines(read: Iterable[Statement], source: str) -> Iterator[Statement]:
    """The readers drop blank lines and markup, so each statement is found again in the file by its words."""
    placed = [
        (word, number) for number, line in enumerate(re.split(r"\r\n?|\n", source), 1) for word in words(line)
    ]
    said, at = [word for word, _ in placed], 0
    for (_, anchor), group in groupby(
        read, key=lambda statement: (statement.line, statement.row or statement.text)
    ):
        wanted = list(words(anchor))
        runs = (wanted[:count] for count in (_OPENING_WORDS, 2, 1))
        start = next((n for run in runs for n in range(at, len(said)) if said[n : n + len(run)] == run), at)
        at = start + max(len(wanted) - 2, 0)
        line = placed[min(start, len(placed) - 1)][1] if placed else 1
        yield from (statement._replace(line=line) for statement in group)
