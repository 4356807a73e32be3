"""The controller LLM: it turns a masked question into a short list of tasks."""

from .plan import TOOLS, Task
from .planner import Planner

__all__ = ["TOOLS", "Planner", "Task"]
