"""A learned reasoner: it points at figures on a page and chooses the program that combines them."""

from .tool import Reasoner

__all__ = ["Reasoner"]
