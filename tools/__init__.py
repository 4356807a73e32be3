"""The tools that the controller plans over. Each can be used on its own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .calculator import calculate
    from .checker import Checker
    from .figures import Figures
    from .linker import Linker
    from .reader import Reader
    from .reasoner import Reasoner
    from .retriever import Retriever

__all__ = ["Checker", "Figures", "Linker", "Reader", "Reasoner", "Retriever", "calculate"]


def __getattr__(name: str) -> Any:
    """A tool is imported when it is named, so that using one does not load the others' libraries."""
    if name not in __all__:
        raise AttributeError(f"{__name__} has no tool {name!r}")
    module = "calculator" if name == "calculate" else name.lower()
    return getattr(import_module(f".{module}", __name__), name)
