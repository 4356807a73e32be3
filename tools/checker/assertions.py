"""What a sentence asserts: a figure with its role, subject and period, or a direction or comparison."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..figures.request import Subject
from ..linker import Company, Measure, When, Word
from .amounts import Amount
from .pieces import Part


class Role(Enum):
    LEVEL = auto()
    CHANGE = auto()
    """Against another period, or against `other`. With no amount, only its direction is asserted."""
    COMPOUND = auto()


class Context(NamedTuple):
    """What earlier sentences and headings have settled."""

    company: Company | None = None
    when: When | None = None
    measure: Measure | None = None
    words: tuple[Word, ...] = ()


@dataclass(frozen=True)
class Assertion:
    text: str
    role: Role
    subjects: tuple[Subject, ...]
    """What it could be about, likeliest first."""
    when: When | None
    amount: Amount | None = None
    base: When | None = None
    direction: Part | None = None
    whole: Subject | None = None
    """What the subject is taken as a share of."""
    other: Subject | None = None
    is_negative: bool = False
    """The subject is spoken of as a loss or an outflow."""
    is_unreal: bool = False
    """It is forecast, supposed or denied."""
    is_loose: bool = False
    """It may be an average, one cause's part, or on another basis, so a mismatch proves nothing."""
    is_guessed: bool = False
    """The sentence does not itself name one subject."""
    is_sequential: bool = False
    years: int = 0

    @property
    def is_firm(self) -> bool:
        """It says enough of its period and basis to be wrong."""
        return bool(self.when and (self.when.mention or self.when.months)) and not self.is_loose
