"""The assistant: its controller, its gate and its answers."""

from .answer import Answer, Status, Step
from .assistant import Assistant
from .planner import Task

__all__ = ["Answer", "Assistant", "Status", "Step", "Task"]
