"""Finds the passages that bear on a question."""

from .retriever import Retriever

__all__ = ["Retriever"]
