"""What the words around a figure say of it: whether it is a change, an earlier level or a loss."""

from ...core.quantities import PERCENT
from ...core.words import words
from ..linker.vocabulary import AUXILIARIES
from .amounts import Amount
from .pieces import COMPARING, DIRECTIONS, MOVEMENTS, NAMING, Part, Piece, Run
from .wording import CAUSING, NEGATIVE, POSITIVE

_MUTE = (Part.IDLE, Part.YEARLY, Part.SEQUENTIAL, Part.POOLED)
_PARTICLES = ("up", "down")


def telling(story: Run) -> Run:
    return story.without(Part.FILLER, *_MUTE)


def own_directions(story: Run) -> Run:
    """Not one that compares the story with the one before, nor the "above" of "above plan"."""
    return Run(
        piece
        for piece in story.of(*DIRECTIONS)
        if piece.part not in COMPARING or not (piece == story[0] or story.after(piece).head(1).of(Part.WORD))
    )


def against(story: Run, figure: Piece) -> Piece | None:
    """The "from" or "versus" that governs the figure."""
    word = telling(story).before(figure).without(Part.PERIOD, *NAMING).last
    is_governing = word and (word.part is Part.AGAINST or word.part in COMPARING)
    return word if word and is_governing and not story.after(word).before(figure).says(AUXILIARIES) else None


def is_change(story: Run, figure: Piece) -> bool:
    """ "Rose 5%", "by $2 million" and "a 5% increase", but not "rose to 5%" or "was up at 5%"."""
    amount: Amount = figure.value
    leading = telling(story).before(figure).without(Part.PERIOD, Part.COMPANY)
    before = Run(each for each in leading if not (each.part is Part.WORD and each.value in NEGATIVE)).last
    if amount.is_points or amount.is_multiple:
        return True
    if before and before.part in (Part.TO, Part.AGAINST):
        return False
    if before and (before.part is Part.BY or before.part in MOVEMENTS - COMPARING - {Part.FLAT}):
        return bool(story.of(*MOVEMENTS)) and not story.after(before).before(figure).says(["at"])
    noun = movement_after(story, figure)
    if noun and noun.value in _PARTICLES:
        return not (story.after(noun).head(1).of(Part.AMOUNT) or (before and before.part is Part.MEASURE))
    return noun is not None


def movement_after(story: Run, figure: Piece) -> Piece | None:
    return story.after(figure).without(*_MUTE).head(1).of(*MOVEMENTS - {Part.FLAT}).first


def direction_of(text: str, story: Run, figure: Piece) -> Part | None:
    """Which way a change goes. In "growth slowed to 5%" the 5% is still a rise."""
    amount: Amount = figure.value
    noun, is_growth = movement_after(story, figure), bool(story.of(Part.GROWTH))
    if amount.is_multiple:
        return None
    if amount.is_signed:
        return Part.DOWN if amount.value < 0 else Part.UP
    if noun and noun.part in DIRECTIONS and noun.value not in _PARTICLES:
        return noun.part
    if is_growth and amount.unit == PERCENT and not amount.is_points:
        return Part.DOWN if is_negative(text, story, figure) else Part.UP
    nearest = own_directions(story).before(figure).last or own_directions(story).first
    return nearest.part if nearest else Part.UP if is_growth else None


def is_contribution(story: Run) -> bool:
    measure = story.of(Part.MEASURE).first
    leading = story.before(measure).without(Part.PERIOD, Part.COMPANY) if measure else Run()
    return leading.head(2).says(CAUSING) and bool(Run(leading[-1:]).of(*DIRECTIONS))


def is_negative(text: str, story: Run, figure: Piece | None) -> bool:
    """By the words in the figure's own phrase, or else by the first figure's."""
    if figure is None:
        return not NEGATIVE.isdisjoint(words(text[story[0].start : story[-1].stop]))
    earlier = story.before(figure).of(Part.AMOUNT)
    turn = story.before(figure).of(Part.AMOUNT, Part.AGAINST, Part.TO, Part.BREAK).last if earlier else None
    noun = telling(story).after(figure).head(1).of(Part.MEASURE, Part.WORD).first
    said = words(text[(turn or story[0]).start : (noun or figure).stop])
    if not NEGATIVE.isdisjoint(said):
        return True
    return bool(earlier) and POSITIVE.isdisjoint(said) and is_negative(text, story, earlier[0])
