"""Splits a text into claims, and ties each out to the filings."""

from .checker import Checker
from .findings import Check, Finding, Verdict

__all__ = ["Check", "Checker", "Finding", "Verdict"]
