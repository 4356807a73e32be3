"""Who, what, which, where and how much, answered by the sentences that say so."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...core.evidence import Claim
from ...core.models import instructed_model
from .amounts import is_range, stated_figure
from .extractive import Extract, extract
from .objections import BESIDE_THE_POINT, DOUBTFUL, UNLIKELY, Objection, claim, off_the_point
from .prose import Form, Sentence
from .quoting import LONGEST_ANSWER, quote, with_items
from .shortlist import Candidate, Search, headed
from .timing import Fit
from .wording import CAUSE, CONTINUES, FORWARD, HYPOTHETICAL, NEUTRAL, SEVERAL, SHORT_ANSWER, stems

_JUDGED = 7
_ANSWERS, _MAY_ANSWER, _UNRELATED = 0.7, 0.35, 0.12
_SURE_SPAN = 0.6
_LONGEST_SPAN = 70
_SAME_NEWS = 0.5


class _Judged(NamedTuple):
    candidate: Candidate
    answers: float
    """The instructed model's chance that the sentence answers the question."""

    @property
    def score(self) -> float:
        return self.candidate.score + 0.7 * self.answers


def read(search: Search, limit: int = LONGEST_ANSWER) -> Claim | None:
    if not search.question.terms and not search.question.topic:
        return _gist(search, limit)
    ranked = search.best()
    judged = sorted((_judged(search, each) for each in ranked[:_JUDGED]), key=lambda each: -each.score)
    if not judged:
        return None
    best = judged[0]
    sentence = best.candidate.sentence
    span = extract(search.question.text, sentence.text)
    figure = stated_figure(sentence.text, span) if span and search.question.wants_figure else None
    objections = list(_objections(search, best, has_figure=figure is not None))
    opening = f"{span.answer}: " if span and not objections and _is_whole_answer(search, span) else ""
    quotation = quote(with_items(_chosen(search, judged, ranked)), limit - len(opening))
    value, unit = figure or (None, None)
    return claim(quotation, objections, opening, value=value, unit=unit)


def _gist(search: Search, limit: int) -> Claim | None:
    """What a short filing is about, which it says first. A long report is about too much."""
    prose = (each for each in search.documents[0].sentences if each.form is Form.PROSE)
    opening = next((each for each in prose if each.section.startswith("Item ")), None)
    if opening is None or opening.document.is_filing:
        return None
    return claim(quote([opening, *islice(opening.following(), 2)], limit), [])


def _judged(search: Search, candidate: Candidate) -> _Judged:
    question = search.question.timeless if candidate.fit is Fit.ASSUMED else search.question.text
    prompt = f'{headed(candidate.sentence)}\n\nDoes the text above answer the question "{question}"? Answer yes or no.'
    return _Judged(candidate, float(instructed_model().choose(prompt, ["yes", "no"])[0]))


def _chosen(search: Search, judged: Sequence[_Judged], ranked: Sequence[Candidate]) -> list[Sentence]:
    """The best sentence, with what it leans on and what else a list of answers needs."""
    best, topic = judged[0].candidate.sentence, search.question.topic
    if topic and search.is_topical(best):
        others = [each for each in ranked if search.is_topical(each.sentence) and _is_sound(each)]
        return _distinct([best, *(each.sentence for each in others)])[: topic.most]
    if SEVERAL.search(search.question.text) and not best.items and not search.question.wants_figure:
        near = (each for each in judged if each.answers > _ANSWERS and each.candidate.fit is not Fit.OTHER)
        chosen = _distinct(
            [best, *(each.candidate.sentence for each in near if each.score > judged[0].score - 0.3)]
        )
        if len(chosen) > 1:
            return chosen[:3]
    leans_back = CONTINUES.match(best.text) and best.before and best.before.form is Form.PROSE
    following = next(best.following(), None)
    goes_on = (
        following
        and not best.items
        and not best.lead
        and (CONTINUES.match(following.text) or _only_announces(best))
    )
    return [
        each
        for each in (leans_back and best.before, best, goes_on and following)
        if isinstance(each, Sentence)
    ]


def _only_announces(sentence: Sentence) -> bool:
    return sentence.text.endswith(":") or len(sentence.text) < 70


def _is_sound(candidate: Candidate) -> bool:
    is_real = candidate.sentence.form is not Form.ROWS and not HYPOTHETICAL.search(candidate.sentence.text)
    return is_real and not candidate.missing and candidate.fit is not Fit.OTHER


def _distinct(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Filings repeat themselves, so drop each sentence that mostly says what an earlier one does."""
    kept: list[Sentence] = []
    for sentence in sentences:
        if not any(_repeats(sentence, each) for each in kept):
            kept.append(sentence)
    return kept


def _repeats(one: Sentence, other: Sentence) -> bool:
    mine, theirs = _names(one), _names(other)
    if not mine or not theirs:
        mine, theirs = set(one.stems), set(other.stems)
    return len(mine & theirs) >= _SAME_NEWS * min(len(mine), len(theirs))


def _names(sentence: Sentence) -> set[str]:
    capitalised = " ".join(word for word in sentence.text.split()[1:] if word[0].isupper())
    return set(stems(capitalised)) - NEUTRAL


def _is_whole_answer(search: Search, span: Extract) -> bool:
    """Whether the span may stand before the quotation as the answer in brief."""
    question = search.question
    asks_one_thing = len(SHORT_ANSWER.findall(question.text)) == 1 and not SEVERAL.search(question.text)
    is_news = not set(stems(span.answer)) <= {*stems(question.text), *search.own_names, *NEUTRAL}
    is_partial = question.wants_figure and stated_figure(span.sentence, span) is None
    return (
        asks_one_thing
        and is_news
        and not is_partial
        and span.confidence > _SURE_SPAN
        and len(span.answer) <= _LONGEST_SPAN
    )


def _objections(search: Search, best: _Judged, has_figure: bool) -> Iterator[Objection]:
    question, candidate = search.question, best.candidate
    sentence = candidate.sentence
    yield from off_the_point(search, candidate, is_strict=question.wants_figure)
    is_vouched = search.is_topical(sentence) and _is_sound(candidate) and not question.wants_figure
    if not search.has_wanted_kind(sentence):
        yield Objection(BESIDE_THE_POINT, "The text gives no such figure or date.")
    elif best.answers < _ANSWERS and not is_vouched:
        ceiling = (
            DOUBTFUL
            if best.answers > _MAY_ANSWER
            else UNLIKELY
            if best.answers > _UNRELATED
            else BESIDE_THE_POINT
        )
        yield Objection(ceiling, "The quoted text may not answer the question.")
    elif question.topic and not search.is_topical(sentence):
        yield Objection(DOUBTFUL, "The quoted text is not worded as filings word such an answer.")
    elif (
        question.wants_figure
        and not has_figure
        and not is_range(sentence.text)
        and not FORWARD.search(question.text)
    ):
        yield Objection(DOUBTFUL, "It is not certain which figure in the quoted text is the one asked for.")
    if question.wants_cause and not CAUSE.search(headed(sentence)):
        yield Objection(DOUBTFUL, "The quoted text gives no cause.")
    if sentence.form is Form.ROWS:
        yield Objection(DOUBTFUL, "The quoted text is from a table, read without its columns.")
    if FORWARD.search(question.text) and not FORWARD.search(headed(sentence)):
        yield Objection(UNLIKELY, "The quoted text says what happened, not what management expects.")
