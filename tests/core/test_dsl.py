from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core import dsl
from tieout.core.errors import ProgramError

NUMBERS = st.decimals(-(10**9), 10**9, places=3)


@pytest.mark.parametrize(
    ("program", "result"),
    [
        ("add(0.1, 0.2)", Decimal("0.3")),
        ("subtract(120, 100), divide(#0, 100)", Decimal("0.2")),
        ("multiply(12.5%, const_1000)", Decimal(125)),
        ("multiply(5, const_m1)", Decimal(-5)),
        ("exp(1.21, 0.5)", Decimal("1.1")),
        ("greater(2, 10)", False),
        ("divide(subtract(9, 3), 2), add(#0, 1)", Decimal(4)),
        ("table_average(1, 2, 6)", Decimal(3)),
        ("table_max(net sales ( loss ), none), table_min(net sales ( loss ), none), add(#0, #1)", Decimal(3)),
        ("table_sum(net sales ( loss ), none)", Decimal(5)),
    ],
)
def test_programs_give_exact_results(program, result):
    assert dsl.run(program, {"net sales ( loss )": [Decimal(4), Decimal(-1), Decimal(2)]}) == result


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("divide(1, 0)", "Division by zero"),
        ("exp(0, -1)", "Division by zero"),
        ("add(#0, 1)", "no earlier step"),
        ("exp(9, 9999999999)", "too large"),
        ("exp(-8, 0.5)", "no real result"),
        ("add(1,577, 20)", "thousands commas"),
        ("greater(2, 1), add(#0, 1)", "yes or no"),
        ("table_sum(sales, none)", "no table row"),
        ("sqrt(4, 2)", "not an operation"),
        ("__import__('os')", "cannot be read"),
        ("add(1, 2", "ends too soon"),
        (" ", "empty"),
        ("add(1, " * 60 + "1" + ")" * 60, "nests more than"),
        ("add(1, 2), " * 5000, "the limit is"),
    ],
)
def test_bad_programs_name_their_fault(program, cause):
    with pytest.raises(ProgramError, match=cause):
        dsl.run(program)


@given(
    NUMBERS,
    st.lists(st.tuples(st.sampled_from(["add", "subtract"]), NUMBERS), min_size=1, max_size=8),
    NUMBERS,
)
def test_a_written_program_reads_back_and_agrees_with_fractions(first, moves, factor):
    steps, expected = [], Fraction(first)
    for operation, number in moves:
        steps.append(dsl.Step(operation, (dsl.Reference(len(steps) - 1) if steps else first, number)))
        expected += Fraction(number) * (1 if operation == "add" else -1)
    steps.append(dsl.Step("multiply", (dsl.Reference(len(steps) - 1), factor)))
    assert dsl.parse(dsl.write(steps)) == steps
    assert Fraction(dsl.run(dsl.write(steps))) == expected * Fraction(factor)


PIECES = [
    "add(",
    "divide(",
    "exp(",
    "table_sum(",
    ")",
    ", ",
    "#0",
    "#1",
    "0",
    "-2.5",
    "9e99",
    "5%",
    "none",
    "const_m1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30))
def test_any_text_gives_a_finite_result_or_a_program_error(text):
    try:
        assert Decimal(dsl.run(text)).is_finite()
    except ProgramError as error:
        assert str(error)
