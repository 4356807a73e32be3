"""A sentence of a document, with what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from ...core.evidence import Citation, Document
from .wording import Stems

MOST_CHARACTERS = 600
"""Of a sentence that a model reads."""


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
    segment: Stems = ()
    """The name of the segment whose heading it seems to stand under."""
    is_among_segments: bool = False
    """Another segment's heading ends that one's, so it surely stands under it."""

    @property
    def text(self) -> str:
        return " ".join(part.quote for part in self.parts)

    @property
    def page(self) -> int:
        return self.parts[0].page

    @property
    def heading(self) -> str:
        return self.headings[0].text if self.headings else ""

    @property
    def headed(self) -> str:
        """As the models see it: under its heading, and with its list."""
        texts = [each.text for each in (self.lead, self, *self.items) if each]
        return f"{self.heading}: {' '.join(texts)}".removeprefix(": ")[:MOST_CHARACTERS]

    @property
    def titled(self) -> str:
        """With the heading just before it, if any: a biography stands under its officer's name."""
        return f"{self.heading}: {self.text}" if self.before in self.headings else self.text

    def following(self) -> Iterator["Sentence"]:
        """The prose after it and its list, up to the next heading or table."""
        sentence = self.after
        while sentence and sentence.form in (Form.PROSE, Form.ITEM):
            if sentence.lead is None:
                yield sentence
            sentence = sentence.after
