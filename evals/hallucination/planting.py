"""True sentences about known figures, and the same sentences with one error planted."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from random import Random

from ...core.quantities import PERCENT, write_quantity
from ..labelled import Record
from .known import CASES, Known

_PLAINLY_DIFFERENT = Decimal("0.03")


def planted(known: Known, every: Sequence[Known], random: Random) -> Iterator[Record]:
    """Lines for the claims suite."""
    for number, (error, text) in enumerate(_sentences(known, every, random)):
        name = f"{known.document.name}/{known.entry.key}/{error or f'true-{number}'}"
        yield {"id": name, "text": text, "truth": error is None, "error": error}


def _sentences(known: Known, every: Sequence[Known], random: Random) -> Iterator[tuple[str | None, str]]:
    level = random.choice(CASES["levels"])
    yield None, known.say(level)
    for error, value in _wrong_values(known, every, random):
        if value is not None and (error == "digit" or abs(value / known.value - 1) > _PLAINLY_DIFFERENT):
            yield error, known.say(level, value=known.written(value))
    if known.prior is not None:
        change, growth = random.choice(CASES["changes"]), abs(known.value / known.prior - 1) * 100
        percent = write_quantity(growth, PERCENT, places=1)
        yield None, known.say(change, percent=percent)
        yield (
            "direction",
            known.say(change, percent=percent, moved="fell" if known.value > known.prior else "rose"),
        )
        yield (
            "arithmetic",
            known.say(change, percent=write_quantity(growth + random.randint(2, 6), PERCENT, places=1)),
        )


def _wrong_values(
    known: Known, every: Sequence[Known], random: Random
) -> Iterator[tuple[str, Decimal | None]]:
    peers = [each for each in every if each.entry == known.entry and each.company != known.company]
    rows = [each for each in every if each.document == known.document and each.entry != known.entry]
    yield "digit", known.value + random.randint(1, 8) * Decimal(1).scaleb(known.value.adjusted() - 2)
    yield "scale", known.value * 1000 if known.value < 10**9 else known.value / 1000
    yield "period", known.prior
    yield "year_to_date", known.to_date
    yield "entity", random.choice(peers).value if peers else None
    yield "line_item", random.choice(rows).value if rows else None
