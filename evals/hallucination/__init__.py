"""Tries to make Tieout say or accept something false, with cases made from a library's own figures."""

from .suite import run

__all__ = ["run"]
