"""What every file reader produces: pages of text and grids of cells, with no meaning attached yet."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..core.evidence import Box
from ..core.periods import Period


class Tag(NamedTuple):
    """What inline XBRL says of a number. `value` is in base units, with the tag's own sign."""

    concept: str
    value: Decimal
    unit: str
    scale: int
    period: Period
    members: tuple[str, ...] = ()


class Cell(NamedTuple):
    """`left` and `right` place the cell across its grid: points in a PDF, column numbers elsewhere."""

    text: str
    left: float
    right: float
    indent: float = 0.0
    box: Box | None = None
    tag: Tag | None = None


class GridRow(NamedTuple):
    """The row's non-empty cells from left to right, and where the row stands in the page's text."""

    cells: list[Cell]
    start: int
    stop: int


@dataclass(slots=True)
class Grid:
    """A table as laid out, heading rows included."""

    rows: list[GridRow]


@dataclass(slots=True)
class Page:
    """`text` has a line for each printed line or paragraph, and one for each grid row."""

    number: int
    text: str
    grids: list[Grid] = field(default_factory=list)
    ocr: bool = False


@dataclass(slots=True)
class Layout:
    """A whole file. A page with no usable text is kept, with empty text, and named in `warnings`."""

    pages: list[Page]
    warnings: list[str] = field(default_factory=list)
    declared: dict[str, str] = field(default_factory=dict)
    """What the file's own tags say of it, such as `dei:EntityRegistrantName`."""
