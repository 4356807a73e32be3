"""Splits a text into claims, and ties each out to the filings."""

from .checker import Checker

__all__ = ["Checker"]
