"""What a story leaves unsaid, filled in from the stories and sentences before it."""

from collections.abc import Iterator

from .clauses import Story
from .pieces import Part, measure_of
from .subjects import PAYOUT, Topic, wholes, without_wholes
from .wording import PARTS, WHOLE


def topics(story: Story, earlier: Topic, is_first: bool) -> Iterator[Topic]:
    """What it could be about, likeliest first. `is_first` says that it opens its sentence."""
    measure, said = story.topic.measure, (*story.names, *story.topic.words)
    segment = tuple(word for word in earlier.words if word.narrows)
    if said and all(word.narrows and word.word in PARTS for word in said):  # "this segment's revenue"
        yield from [Topic(measure or earlier.measure, segment)] if segment else []
    elif measure:
        yield from _with_segment(story, Topic(measure, said), Topic(measure, (*segment, *said)), is_first)
    elif story.topic.words:
        yield from _with_measure(story, Topic(None, said), earlier, is_first)
    elif any(earlier):
        yield Topic(earlier.measure, said or earlier.words)


def _with_segment(story: Story, own: Topic, carried: Topic, is_first: bool) -> list[Topic]:
    """In "Cloud revenue rose, while operating income fell", both are likely to be Cloud's."""
    if own == carried or story.pieces.says(WHOLE) or _has_name(own):
        return [own]
    return [carried, own] if _has_name(carried) and not is_first else [own, carried]


def _with_measure(story: Story, own: Topic, earlier: Topic, is_first: bool) -> Iterator[Topic]:
    """ "With Cloud at $5 billion" shares the measure before it. A bare "Cloud brought in" means revenue."""
    whole = next((each.value for whole in wholes(story.pieces) for each in whole.of(Part.MEASURE)), None)
    if shared := whole or (None if is_first else earlier.measure):
        yield Topic(shared, tuple(word._replace(narrows=True) for word in own.words))
    yield own
    if whole and _has_name(own):
        yield Topic(whole, own.words)
    if not whole and _has_name(own):
        yield Topic((earlier.measure if is_first else None) or measure_of("revenue", "revenue"), own.words)


def _has_name(topic: Topic) -> bool:
    return any(word.typed[0].isupper() for word in topic.words)


def is_guessed(story: Story) -> bool:
    """Whether it names no subject of its own, or several."""
    measure = story.topic.measure
    keys = {each.value.key for each in without_wholes(story.pieces).of(Part.MEASURE)} - {"cash"}
    is_one = len(keys) < 2 or measure is None or measure.key in (None, PAYOUT)
    return not any(story.topic) or not (is_one or story.pieces.of(Part.RESPECTIVELY))
