"""The assistant: its controller, its gate and its answers."""
