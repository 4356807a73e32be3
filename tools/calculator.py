"""The calculator: one DSL program in, its exact result out."""

from decimal import Decimal

from ..core import dsl


def calculate(program: str, rows: dsl.Rows | None = None) -> Decimal | bool:
    """`rows` maps a table's row labels to their numbers, for programs like `table_sum(sales, none)`."""
    return dsl.run(program, rows)
