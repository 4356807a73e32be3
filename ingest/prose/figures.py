"""The numbers in a sentence that are figures: money, percentages, multiples and counts of things."""

import re
from collections.abc import Iterator

from ...core.quantities import COUNT, Quantity, find_quantities
from .words import BREAKS, CURRENCY_WORDS, FILLERS, NOT_COUNTED, NUMBER_NAMES, RANGES, TIME, UNCOUNTED_PLURALS

MAY_HOLD_FIGURE = re.compile(r"[%$£€¥₹\d](?:(?<=\D)|(?<!\b19\d\d)(?<!\b20\d\d)(?:\s[a-z]|[mbx]))")

# From a sign or digit to where a scale or unit would end, so that the grammar of numbers sees little text.
_STRETCH = re.compile(r"[$£€¥₹\d](?:.{0,18}[$£€¥₹\d])*+.{0,20}")
_PREFIX = 5
_WORDS_TO_NOUN = 3


def find_figures(sentence: str) -> list[Quantity]:
    figures: list[Quantity] = []
    for quantity in _quantities(sentence):
        if sentence[quantity.stop - 1] == "X":
            continue  # A model's name, such as 10X, and no multiple.
        figure = _with_bracket_sign(quantity, sentence) if quantity.unit else _with_unit(quantity, sentence)
        if figure and figures:
            figures[-1] = _with_shared_scale(figures[-1], figure, sentence)
        if figure:
            figures.append(figure)
    return figures


def _quantities(sentence: str) -> Iterator[Quantity]:
    for stretch in _STRETCH.finditer(sentence):
        start = sentence.rfind(" ", 0, max(0, stretch.start() - _PREFIX)) + 1
        for number, scale, unit, first, last in find_quantities(sentence[start : stretch.end()]):
            if start + last > stretch.start():
                yield Quantity(number, scale, unit, start + first, start + last)


def _with_unit(quantity: Quantity, sentence: str) -> Quantity | None:
    """A bare number is a figure if a currency's name or a plural noun follows it."""
    printed = sentence[quantity.start : quantity.stop]
    is_year = len(printed) == 4 and printed.isdecimal() and printed[:2] in ("19", "20")
    stands_alone = not sentence.startswith(" ", quantity.stop) and not quantity.scale
    if is_year or stands_alone or sentence.endswith("-", 0, quantity.start):
        return None
    before = sentence[: quantity.start].rstrip().rpartition(" ")[2].lower()
    if before in NUMBER_NAMES or (before in TIME and len(before) > 2 and before not in FILLERS):
        return None
    following = [word.rstrip(",.;:)") for word in sentence[quantity.stop :].split(None, _WORDS_TO_NOUN)]
    if following and following[0] in CURRENCY_WORDS:
        return quantity._replace(
            unit=CURRENCY_WORDS[following[0]], stop=quantity.stop + 1 + len(following[0])
        )
    for word in following[:_WORDS_TO_NOUN]:
        if (
            word in FILLERS
            or word in BREAKS
            or word in NOT_COUNTED
            or word.lower() in TIME
            or not word[:1].isalpha()
        ):
            break
        if word.islower() and (word.endswith("s") or word in UNCOUNTED_PLURALS):
            return quantity._replace(unit=COUNT)
    return quantity._replace(unit=COUNT) if quantity.scale and printed[-1] == "n" else None


def _with_bracket_sign(quantity: Quantity, sentence: str) -> Quantity:
    """ "($5) million" and "was ($0.12)" are negative; "a charge ($5 million)" is an aside."""
    before = sentence[: quantity.start]
    if not before.endswith("(") or quantity.number < 0:
        return quantity
    closes_inside = ")" in sentence[quantity.start : quantity.stop]
    is_whole = sentence.startswith(")", quantity.stop) and before[:-1].rstrip().rpartition(" ")[2] in FILLERS
    if closes_inside or is_whole:
        return quantity._replace(
            number=-quantity.number, start=quantity.start - 1, stop=quantity.stop + is_whole
        )
    return quantity


def _with_shared_scale(first: Quantity, second: Quantity, sentence: str) -> Quantity:
    """ "$67 to $70 billion" writes its scale once."""
    is_pair = sentence[first.stop : second.start].strip() in RANGES and second.unit in (first.unit, COUNT)
    is_shared = is_pair and second.scale > 0 and not first.scale and 0 < first.number < 1000
    return first._replace(scale=second.scale) if is_shared else first
