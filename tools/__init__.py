"""The tools that the controller plans over. Each can be used on its own."""
