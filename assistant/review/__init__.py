"""Human review: one queue, decisions that are logged and can be undone, and corrections that last."""

from ..answer import State
from .records import Decision, Item, Ruling
from .review import Conflict, Review

__all__ = ["Conflict", "Decision", "Item", "Review", "Ruling", "State"]
