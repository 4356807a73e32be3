"""The assistant: its controller, its gate and its answers."""

from .answer import Answer, Status, Step
from .assistant import Assistant

__all__ = ["Answer", "Assistant", "Status", "Step"]
