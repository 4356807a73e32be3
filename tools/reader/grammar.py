"""The parts of a sentence that explains a movement: "Online sales rose 4% due to new markets"."""

import re

from .wording import CAUSE, MEASURING, MOVEMENT, PREDICATE, stems, unbracketed

_ASIDE = re.compile(r",\s(?:measured\s)?as\s(?:a\spercent|compared)[^,]*,")


def statement(text: str) -> str:
    """What is said to have happened, without its cause."""
    cause = CAUSE.search(text)
    if cause and not text[: cause.start()].strip():
        return text.partition(", ")[2]
    return text[: cause.start()] if cause else text


def subject(text: str) -> str:
    """The item of "Sales rose", and of "The 4% rise in sales was"."""
    text = _ASIDE.sub(" ", unbracketed(statement(text)))
    verb = PREDICATE.search(text)
    if verb and MOVEMENT.fullmatch(verb[0]) and only_measures(text[: verb.start()]):
        text = text[verb.end() :]
        verb = PREDICATE.search(text)
    return text[: verb.start()] if verb else text


def only_measures(text: str) -> bool:
    return all(stem in MEASURING or stem[0].isdigit() for stem in stems(text))
