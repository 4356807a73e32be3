"""Figures from the filings: looked up, derived, computed by formula, compared and ranked."""

from .figure import Figure, Missing
from .figures import Figures
from .request import Request

__all__ = ["Figure", "Figures", "Missing", "Request"]
