"""Links a question's words to companies, periods, measures and numbers, and says which are left over."""

from .companies import Company
from .link import Link, Measure, When, Word
from .linker import Linker

__all__ = ["Company", "Link", "Linker", "Measure", "When", "Word"]
