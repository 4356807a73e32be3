"""The folder in which documents are kept, read and searched."""

from .library import Library
from .report import AddReport, Failure

__all__ = ["AddReport", "Failure", "Library"]
