"""Answers from a filing's prose: facts, management's reasons, and yes or no, each with its quote."""

from .extractive import Extract, extract
from .reader import Reader

__all__ = ["Extract", "Reader", "extract"]
