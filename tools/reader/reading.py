"""Who, what, which, where and how much, answered by the sentences that say so."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...core.evidence import Claim
from .amounts import Amount, is_range, stated_figure
from .choosing import distinct, enumerates, in_context
from .extractive import extract
from .judging import chance_it_answers
from .objections import BESIDE_THE_POINT, DOUBTFUL, FROM_A_TABLE, UNLIKELY, Objection, claim, off_the_point
from .quoting import quote, with_items
from .sentence import Form, Sentence
from .shortlist import Candidate, Search
from .timing import Fit
from .wording import (
    CAUSE,
    CONTINUES,
    EMPTY,
    FORWARD,
    HYPOTHETICAL,
    NEUTRAL,
    SHORT_ANSWER,
    TITLES,
    names,
    stems,
)

_NUMBERED_ITEM = re.compile(r"(?i)item\s[1-8]\.\d\d")
_JUDGED = 7
_PLAINLY_ANSWERS, _ANSWERS = 0.9, 0.7
_CEILINGS = [(0.35, DOUBTFUL), (0.12, UNLIKELY), (0.0, BESIDE_THE_POINT)]
"""The confidence left to a sentence by each lower chance that it answers."""
_NEARLY_AS_GOOD, _AS_GOOD = 0.35, 0.15
_SURE_SPAN, _LONGEST_SPAN = 0.6, 70
_MOST_SENTENCES = 3


class _Judged(NamedTuple):
    candidate: Candidate
    answers: float
    """The instructed model's chance that the sentence answers the question."""
    is_vacuous: bool
    """It speaks of the answer without giving it: "We have three segments", asked which."""
    score: float

    @property
    def sentence(self) -> Sentence:
        return self.candidate.sentence


class _Brief(NamedTuple):
    """The answer in a few words, where the question has such an answer and the model is sure of it."""

    text: str = ""
    figure: Amount | None = None


def read(search: Search, limit: int) -> Claim | None:
    if not search.question.terms and not search.question.topic:
        return _gist(search, limit)
    ranked = search.best()
    judged = sorted((_judged(search, each) for each in ranked[:_JUDGED]), key=lambda each: -each.score)
    if not judged:
        return None
    best, *others = judged
    brief = _brief(search, best.sentence)
    objections = [*_objections(search, best, brief), *_rivals(search, best, brief, others)]
    opening = f"{brief.text}: " if brief.text and not objections else ""
    chosen = with_items(_chosen(search, judged, ranked))
    if brief.figure:
        chosen = [each for each in chosen if each.lead is not best.sentence]
    if brief.text and brief.text not in best.sentence.text:
        chosen = [*best.sentence.headings[:1], *chosen]
    value, unit = brief.figure or (None, None)
    return claim(quote(chosen, limit - len(opening)), objections, opening, value=value, unit=unit)


def _gist(search: Search, limit: int) -> Claim | None:
    """What a current report is about, which it says first. Item 9 only lists its exhibits."""
    items = (each for each in search.documents[0].sentences if _NUMBERED_ITEM.match(each.text))
    opening = next((first for item in items for first in item.following()), None)
    if opening is None or opening.document.is_filing:
        return None
    return claim(quote([opening, *islice(opening.following(), 2)], limit), [])


def _judged(search: Search, candidate: Candidate) -> _Judged:
    question, sentence = search.question, candidate.sentence
    asked = question.timeless if candidate.fit is Fit.ASSUMED else question.text
    answers = chance_it_answers(sentence, asked)
    is_list = question.wants_list and not search.is_proven(sentence) and enumerates(sentence)
    is_vacuous = False
    if answers > _ANSWERS and not (question.wants_figure or search.is_proven(sentence) or sentence.items):
        span = extract(asked, sentence.titled if question.wants_person else sentence.text)
        is_bare = question.wants_list and not is_list and not names(sentence.text)
        is_vacuous = is_bare or not (span and _is_news(search, span.answer))
    return _Judged(
        candidate, answers, is_vacuous, candidate.score + 0.9 * answers + 0.2 * is_list - 0.4 * is_vacuous
    )


def _brief(search: Search, sentence: Sentence) -> _Brief:
    question = search.question
    asks_one_thing = len(SHORT_ANSWER.findall(question.text)) == 1 and not question.wants_list
    text = sentence.titled if question.wants_person else sentence.text
    span = extract(question.text, text) if asks_one_thing or question.wants_figure else None
    if span is None:
        return _Brief()
    figure = stated_figure(question.text, text, span) if question.wants_figure else None
    is_clear = span.confidence > _SURE_SPAN and len(span.answer) <= _LONGEST_SPAN
    is_whole = asks_one_thing and (figure is not None or not question.wants_figure)
    return _Brief(span.answer if _is_news(search, span.answer) and is_clear and is_whole else "", figure)


def _is_news(search: Search, answer: str) -> bool:
    said = set(stems(answer)) - search.own_names - set(stems(search.question.text))
    return bool(said - NEUTRAL - TITLES - EMPTY)


def _chosen(search: Search, judged: Sequence[_Judged], ranked: Sequence[Candidate]) -> list[Sentence]:
    """The best sentence, and whatever else a list of answers needs."""
    best, question = judged[0], search.question
    more: list[Sentence] = []
    if question.topic and search.is_topical(best.sentence):
        more = [each.sentence for each in ranked if search.is_topical(each.sentence) and _is_sound(each)]
    elif question.wants_list and not enumerates(best.sentence):
        near = (each for each in judged if each.score > best.score - _NEARLY_AS_GOOD)
        more = [
            each.sentence for each in near if each.answers > _ANSWERS and each.candidate.fit is not Fit.OTHER
        ]
    more = [each for each in more if each.form is not Form.HEADING and not CONTINUES.match(each.text)]
    chosen = distinct([best.sentence, *more])[: question.topic.most if question.topic else _MOST_SENTENCES]
    return chosen if len(chosen) > 1 else in_context(best.sentence)


def _is_sound(candidate: Candidate) -> bool:
    sentence = candidate.sentence
    is_real = sentence.form is not Form.ROWS and not HYPOTHETICAL.search(sentence.text)
    return is_real and not candidate.missing and candidate.fit is not Fit.OTHER


def _objections(search: Search, best: _Judged, brief: _Brief) -> Iterator[Objection]:
    question, candidate = search.question, best.candidate
    if best.answers > _PLAINLY_ANSWERS and not question.wants_figure:
        # "Which countries?" is answered by their names, without the word.
        candidate = candidate._replace(
            missing=tuple(t for t in candidate.missing if not question.is_class(t))
        )
    yield from off_the_point(search, candidate, is_strict=question.wants_figure)
    yield from islice(_shortcomings(search, best, brief), 1)
    if question.wants_cause and candidate.missing:
        yield Objection(BESIDE_THE_POINT, "The text does not say that this happened.")
    if best.sentence.form is Form.ROWS:
        yield FROM_A_TABLE
    if FORWARD.search(question.text) and not FORWARD.search(best.sentence.headed):
        yield Objection(UNLIKELY, "The quoted text says what happened, not what management expects.")


def _shortcomings(search: Search, best: _Judged, brief: _Brief) -> Iterator[Objection]:
    """Signs that the sentence, though on the subject, is not the answer; the gravest first."""
    question, sentence, topic = search.question, best.sentence, search.question.topic
    if not search.has_wanted_kind(sentence):
        yield Objection(BESIDE_THE_POINT, "The text gives no such figure, name or date.")
    is_vouched = search.is_proven(sentence) and _is_sound(best.candidate)
    if best.answers < _ANSWERS and not is_vouched:
        ceiling = next(ceiling for least, ceiling in _CEILINGS if best.answers >= least)
        yield Objection(ceiling, "The quoted text may not answer the question.")
    if best.is_vacuous:
        yield Objection(DOUBTFUL, "The quoted text is on the subject, but may not name what was asked for.")
    if topic and not search.is_topical(sentence):
        yield Objection(DOUBTFUL, "The quoted text is not worded as filings word such an answer.")
    is_guidance = is_range(sentence.text) or FORWARD.search(question.text)
    if question.wants_figure and not brief.figure and not is_guidance:
        yield Objection(DOUBTFUL, "It is not certain which figure in the quoted text is the one asked for.")
    if question.wants_cause and not CAUSE.search(sentence.headed):
        yield Objection(DOUBTFUL, "The quoted text gives no cause.")


def _rivals(search: Search, best: _Judged, brief: _Brief, others: Sequence[_Judged]) -> Iterator[Objection]:
    """An equally good sentence that gives another answer."""
    equals = [each for each in others if each.score > best.score - _AS_GOOD and each.answers > _ANSWERS]
    for other in equals[:2] if brief.text or brief.figure else ():
        if _differ(brief, _brief(search, other.sentence)):
            yield Objection(DOUBTFUL, f"Page {other.sentence.page} seems to give another answer.")
            return


def _differ(one: _Brief, other: _Brief) -> bool:
    if one.figure and other.figure:
        return not one.figure.is_near(other.figure)
    mine, theirs = (set(stems(each.text)) - NEUTRAL for each in (one, other))
    return bool(mine and theirs) and len(mine & theirs) <= min(len(mine), len(theirs)) / 2
