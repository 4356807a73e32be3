"""PDF files: each page's text in reading order, and its tables as grids of cells."""

from .pages import read_pdf

__all__ = ["read_pdf"]
