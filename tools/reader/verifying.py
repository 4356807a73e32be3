"""Yes or no, decided twice: by the wording of the extracted evidence, and by an instructed model."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.evidence import Claim
from ...core.period_mentions import find_periods
from .amounts import figures, passes_threshold
from .extractive import extract
from .judging import chance_it_answers, chance_of_yes
from .objections import DOUBTFUL, FROM_A_TABLE, ONLY_POSSIBLE, UNLIKELY, Objection, claim, off_the_point
from .quoting import quote, with_items
from .sentence import Form, Sentence
from .shortlist import Candidate, Search
from .timing import names_several_years
from .wording import (
    ASKS_OF_THE_PAST,
    CEASING,
    EXCEPTION,
    FORWARD,
    HYPOTHETICAL,
    NEGATION,
    OTHER_PARTY,
    PAST,
    PERMITTING,
    direction,
    stems,
)

_JUDGED = 5
_LONGEST_REASON = 420
_FIRM_YES, _FIRM_NO, _EMPHATIC = 0.75, 0.4, 0.9
_UNDECIDED, _ECHO = 0.6, 0.95
_SUBJECT_LENGTH = 40
_UNRELATED = -5.0
_CLAUSE_END = re.compile(
    r"[;:]\s|,\s(?=(?:and|but|which|while|although|though|whereas|as|we|the|it|there)\b)"
)
_DENIAL_OF_FACT = re.compile(r"\b(?:(?:did|ha[sve]+)\snot|(?:was|were)\sno)\b")
_PAST_TENSE = re.compile(r"(?<!\bis )(?<!\bare )(?<!\bbe )\b[a-z]{3,}ed\s(?:a|an|the|its|our|[\d$£€¥])")
_TICKED = re.compile(r"Yes\s*([☐☒☑])\s*No\s*[☐☒☑]", re.I)


class _Reading(NamedTuple):
    candidate: Candidate
    clause: str
    """The part of the sentence that bears on the question."""
    affirms: bool
    """By its wording."""
    yes: float
    """By the instructed model."""
    is_shown: bool
    """The model's yes rests on more than a mention of the subject."""

    @property
    def is_agreed(self) -> bool:
        if self.affirms:
            return self.is_shown
        # The model leans to yes where a sentence echoes the question, even to deny it.
        is_flat_denial = NEGATION.search(self.clause) and self.candidate.coverage > _ECHO
        return self.yes < (_UNDECIDED if is_flat_denial else _FIRM_NO)

    @property
    def is_hypothetical(self) -> bool:
        """A hedge inside a denial does not count: "we found nothing that may"."""
        hedge = HYPOTHETICAL.search(self.clause)
        return hedge is not None and not _DENIAL_OF_FACT.search(self.clause, 0, hedge.start())


def verify(search: Search) -> Claim | None:
    candidates = search.best()[:_JUDGED] if search.question.terms else []
    if not candidates:
        return None
    if ticked := _ticked(candidates[0]):
        return ticked
    best, *others = sorted(
        (_reading(search, each) for each in candidates), key=lambda each: -_score(search, each)
    )
    verdict = best.yes > (0.5 if best.affirms else _FIRM_YES)
    if best.affirms and (passes := passes_threshold(search.question.text, best.clause)) is not None:
        verdict = passes
    quotation = quote(_reason(best.candidate.sentence), _LONGEST_REASON)
    return claim(quotation, _objections(search, best, others), _word(verdict), verdict=verdict)


def _score(search: Search, reading: _Reading) -> float:
    agreement = reading.yes if reading.affirms else 1 - reading.yes
    is_directed = bool(direction(search.question.text) and direction(reading.clause))
    is_unreal = reading.is_hypothetical or _is_only_policy(search, reading)
    return (
        reading.candidate.score
        + 0.3 * agreement
        + 0.2 * reading.is_agreed
        - 0.3 * is_unreal
        + 0.3 * is_directed
    )


def _is_only_policy(search: Search, reading: _Reading) -> bool:
    """A permission, or a rule such as "dividends are recognised when paid", shows no event."""
    if not reading.affirms or not ASKS_OF_THE_PAST.match(search.question.text):
        return False
    if PERMITTING.search(reading.clause) and not PERMITTING.search(search.question.text):
        return True
    sentence = reading.candidate.sentence
    return not (
        PAST.search(sentence.text)
        or _PAST_TENSE.search(sentence.text)
        or find_periods(sentence.text)
        or figures(sentence.text)
    )


def _word(verdict: bool) -> str:
    return "Yes. " if verdict else "No. "


def _reason(sentence: Sentence) -> list[Sentence]:
    """A bare "None." means nothing without its heading."""
    return [*sentence.headings[:1], sentence] if len(sentence.stems) < 3 else with_items([sentence])


def _ticked(candidate: Candidate) -> Claim | None:
    """A cover page answers its own questions in tick boxes."""
    sentence, boxes = candidate.sentence, candidate.sentence.after
    ticks = boxes and _TICKED.match(boxes.text)
    if not boxes or not ticks or candidate.coverage < 1 or NEGATION.search(sentence.text):
        return None
    verdict = ticks[1] != "☐"
    answer = Sentence(boxes.document, [boxes.parts[0]._replace(quote=ticks[0])], Form.PROSE, before=sentence)
    return claim(quote([sentence, answer], _LONGEST_REASON), [], _word(verdict), verdict=verdict)


def _reading(search: Search, candidate: Candidate) -> _Reading:
    question, sentence = search.question, candidate.sentence
    clause = _clause(search, sentence.text)
    is_denied = bool(NEGATION.search(clause)) and not EXCEPTION.search(clause)
    is_ended = bool(CEASING.search(clause)) and not CEASING.search(question.text)
    is_only_planned = bool(FORWARD.search(clause)) and not FORWARD.search(question.text)
    is_contrary = direction(clause) * direction(question.text) < 0
    # The model is poor at matching dates, so it sees the question's only where the sentence has several.
    asked = question.text if names_several_years(sentence) and not is_denied else question.timeless
    affirms = not (is_denied or is_ended or is_only_planned or is_contrary)
    yes = chance_of_yes(sentence, asked)
    is_shown = affirms and yes > _FIRM_YES and chance_it_answers(sentence, asked) > _FIRM_YES
    return _Reading(candidate, clause, affirms, yes, is_shown)


def _clause(search: Search, text: str) -> str:
    """The clause with most of the question's terms; of equals, the one that holds the extracted span."""
    clauses = _CLAUSE_END.split(text)
    span = extract(search.question.timeless, text) if len(clauses) > 1 else None
    return max(
        clauses, key=lambda each: (search.cover([(stems(each), 1.0)])[0], bool(span and span.answer in each))
    )


def _objections(search: Search, best: _Reading, others: Sequence[_Reading]) -> Iterator[Objection]:
    question, candidate = search.question, best.candidate
    yield from off_the_point(
        search, candidate, is_strict=any(each.typed[0].isdigit() for each in candidate.missing)
    )
    if candidate.relevance < _UNRELATED and not search.is_topical(candidate.sentence):
        yield Objection(UNLIKELY, "The quoted text may be about something else.")
    is_vouched = best.affirms and best.yes > 0.5 and search.is_topical(candidate.sentence)
    if not (best.is_agreed or is_vouched):
        yield Objection(
            DOUBTFUL, "The wording of the quoted text and the language model do not clearly agree."
        )
    if best.is_hypothetical and not HYPOTHETICAL.search(question.text):
        yield ONLY_POSSIBLE
    if best.affirms and direction(question.text) and not direction(best.clause):
        yield Objection(DOUBTFUL, "The quoted text does not say which way it moved.")
    if _is_only_policy(search, best):
        yield Objection(UNLIKELY, "The quoted text states a practice or a permission, not what happened.")
    if (
        best.affirms
        and OTHER_PARTY.search(best.clause[:_SUBJECT_LENGTH])
        and not OTHER_PARTY.search(question.text)
    ):
        yield Objection(UNLIKELY, "The quoted text is about someone other than the company.")
    if candidate.sentence.form is Form.ROWS:
        yield FROM_A_TABLE
    if NEGATION.search(question.text):
        yield Objection(DOUBTFUL, "The question has a negative in it, so yes and no are easily swapped.")
    if rival := next((each for each in others if _contradicts(each, best)), None):
        yield Objection(DOUBTFUL, f"Page {rival.candidate.sentence.page} seems to say otherwise.")


def _contradicts(other: _Reading, best: _Reading) -> bool:
    is_emphatic = max(other.yes, 1 - other.yes) > _EMPHATIC and other.is_agreed and not other.is_hypothetical
    is_as_apt = (
        other.candidate.fit >= best.candidate.fit and other.candidate.score > best.candidate.score - 0.15
    )
    is_more_timely = other.candidate.fit > best.candidate.fit and abs(other.yes - best.yes) > 0.5
    return (
        is_as_apt
        and other.candidate.sentence.form in (Form.PROSE, Form.ITEM)
        and (is_more_timely or (other.affirms != best.affirms and is_emphatic))
    )
