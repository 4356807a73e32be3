"""The controller LLM: it turns a masked question into a short list of tasks."""

from .plan import TOOLS, Task

__all__ = ["TOOLS", "Task"]
