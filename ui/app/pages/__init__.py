"""The pages. Each module has a `page(desk)` that draws it."""
