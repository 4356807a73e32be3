"""Grids of cells, from any file reader, become tables of typed facts."""

from .comparatives import Restatement, find_restatements
from .reader import read_tables

__all__ = ["Restatement", "find_restatements", "read_tables"]
