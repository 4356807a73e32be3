"""Management's own account of why an item moved.

Such an account has a shape: the item, its movement, then a cause, there or just after. Finding the shape
tells a segment's account from the whole company's, which similarity of meaning does not.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ...core.evidence import Claim
from ...core.models import cross_encoder
from .amounts import figures
from .grammar import only_measures, statement, subject
from .objections import BESIDE_THE_POINT, DOUBTFUL, ONLY_POSSIBLE, UNLIKELY, Objection, claim, off_the_point
from .quoting import quote, with_items
from .sentence import Form, Sentence
from .shortlist import Candidate, Search
from .timing import Fit, fit
from .wording import (
    ADJUSTING,
    CAUSE,
    CENTRAL,
    CONTINUES,
    EXPECTING,
    HEADS,
    HYPOTHETICAL,
    MOVED,
    MOVEMENT,
    NEUTRAL,
    POINTER,
    Stems,
    direction,
    holds,
    stems,
)

_RESCORED = 8
_SENTENCES_AHEAD, _MOST_ROWS = 3, 10
_LEAST_COVERAGE, _CLEAR_COVERAGE = 0.4, 0.75


class _Account(NamedTuple):
    opening: Candidate
    sentences: list[Sentence]
    is_partial: bool
    """Its subject is narrower than the question's, as "online revenue" is than "revenue"."""
    is_contrary: bool

    @property
    def is_apt(self) -> bool:
        return (
            self.opening.coverage > _CLEAR_COVERAGE
            and self.opening.fit is not Fit.OTHER
            and not self.is_partial
        )

    @property
    def names_a_movement(self) -> bool:
        """Or gives the item's figure, which an account may do instead."""
        return any(
            MOVED.search(said) or figures(said) for said in (statement(s.text) for s in self.sentences)
        )

    @property
    def gist(self) -> str:
        return " ".join([self.sentences[0].headed, *(each.text for each in self.sentences[1:2])])


def explain(search: Search, limit: int) -> Claim | None:
    accounts = _ranked(
        search, [each for sentence in search.sentences() if (each := _account(search, sentence))]
    )
    if not accounts:
        return None
    logits = cross_encoder().score(search.question.timeless, [each.gist for each in accounts[:_RESCORED]])
    best, _ = max(
        zip(accounts, logits, strict=False), key=lambda pair: pair[0].opening.score + 0.006 * pair[1]
    )
    opening = best.sentences[0]
    # A list item that names its own subject needs no introduction, which would be about another.
    sentences = _with_sublist(opening) if opening.lead else with_items(best.sentences)
    if ADJUSTING.match(opening.text) and opening.before and opening.before.form is Form.PROSE:
        # What is left out is a cause too, and the sentence before says what it was.
        sentences.insert(0, opening.before)
    return claim(quote([*sentences, *_rows_after(sentences[-1])], limit), _objections(search, best))


def _ranked(search: Search, accounts: list[_Account]) -> list[_Account]:
    """The whole company's results precede its segments' and the notes, so earlier is better."""
    apt = [each.opening.sentence for each in accounts if each.is_apt]
    segments = {each.segment for each in apt if each.segment}
    pages = sorted({each.page for each in apt})
    ranked = []
    for account in accounts:
        sentence = account.opening.sentence
        # A heading may outlast its segment, so it counts only between or beside other segments.
        is_segmented = (
            sentence.segment and (len(segments) > 1 or sentence.is_among_segments)
        ) or "segment" in stems(subject(sentence.text))
        is_asked = search.asked_segment(sentence) or any(term.is_name for term in search.weights)
        account = account._replace(is_partial=account.is_partial or bool(is_segmented and not is_asked))
        score = _score(search, account) - 0.03 * min(bisect_left(pages, sentence.page), 3)
        ranked.append(account._replace(opening=account.opening._replace(score=score)))
    return sorted(ranked, key=lambda each: -each.opening.score)


def _with_sublist(item: Sentence) -> list[Sentence]:
    siblings = item.lead.items if item.lead and item.text.endswith(":") else [item]
    return siblings[siblings.index(item) :][:4]


def _account(search: Search, sentence: Sentence) -> _Account | None:
    if sentence.form not in (Form.PROSE, Form.ITEM) or POINTER.match(sentence.text):
        return None
    item = stems(subject(sentence.text))
    if not (any(term.is_in(item) for term in search.weights) or _is_headed_by_item(search, sentence)):
        return None
    own = [each for each in sentence.headings if each.segment in ((), sentence.segment)]
    headings = [
        (search.asked_segment(sentence), 0.95),
        *((each.stems, 0.9 - 0.04 * rank) for rank, each in enumerate(own)),
    ]
    coverage, missing = search.cover(
        [(item, 1.0), (stems(statement(sentence.text)), 0.7), (sentence.stems, 0.4), *headings]
    )
    told = _with_causes(search, sentence) if coverage > _LEAST_COVERAGE else []
    if not told:
        return None
    opening = Candidate(sentence, coverage, missing, fit(search.question, sentence, leading=True))
    is_central = any(CENTRAL.search(each.text) for each in own) and not CENTRAL.search(search.question.text)
    is_partial = is_central or bool(_unasked(search, item))
    return _Account(opening, told, is_partial, _is_contrary(search, told))


def _is_headed_by_item(search: Search, sentence: Sentence) -> bool:
    heading = stems(sentence.heading)
    is_named = any(term.is_in(heading) for term in search.weights)
    return is_named and (sentence.before in sentence.headings or not _unasked(search, heading))


def _score(search: Search, account: _Account) -> float:
    sentence = account.opening.sentence
    return (
        account.opening.coverage
        - 0.25 * account.is_partial
        - 0.03 * bool(_unasked(search, stems(sentence.heading)))
        - 0.5 * (account.opening.fit is Fit.OTHER)
        - 0.05 * account.is_contrary
        - 0.3 * _is_unrealised(sentence)
        - 0.15 * (not account.names_a_movement)
        - 0.08 * (not any(MOVEMENT.search(statement(each.text)) for each in account.sentences))
        - 0.05 * (not CAUSE.search(sentence.text) and any(each.items for each in account.sentences[1:]))
        - 0.05 * bool(sentence.lead)
        - 0.1 * bool(_rows_after(account.sentences[-1]))
        - 0.2 * sentence.place
        - 0.1 * search.staleness(sentence)
        + 0.02 * search.retrieved(sentence)
    )


def _unasked(search: Search, said: Stems) -> Stems:
    asked = {stem for term in search.weights for form in term.forms if holds(said, form) for stem in form}
    known = asked | NEUTRAL | search.own_names
    before = takewhile(lambda stem: stem not in asked, said) if asked else ()
    strange = (stem for stem in said if stem.replace("&", "").isalpha() and stem not in known)
    return (*(stem for stem in before if stem in HEADS), *strange)


def _with_causes(search: Search, opening: Sentence) -> list[Sentence]:
    """The sentence and those that go on from it; empty if none of them gives a cause."""
    told = [opening]
    for sentence in islice(opening.following(), 0 if opening.lead else _SENTENCES_AHEAD):
        if POINTER.match(sentence.text) or not _goes_on(search, sentence):
            break
        told.append(sentence)
    while len(told) > 1 and not (_gives_cause(told[-1]) or CONTINUES.match(told[-1].text)):
        told.pop()
    return told if any(map(_gives_cause, told)) else []


def _goes_on(search: Search, sentence: Sentence) -> bool:
    item = stems(subject(sentence.text))
    is_unnamed = only_measures(subject(sentence.text))
    is_same_item = is_unnamed or (
        not _unasked(search, item) and any(term.is_in(item) for term in search.weights)
    )
    is_same_period = fit(search.question, sentence, leading=True) is not Fit.OTHER
    return bool(CONTINUES.match(sentence.text)) or (is_same_item and is_same_period)


def _gives_cause(sentence: Sentence) -> bool:
    """A colon with neither a list nor rows after it points to a chart, which cannot be quoted."""
    is_dangling = sentence.text.endswith(":") and not (
        sentence.items or sentence.lead or _rows_after(sentence)
    )
    return bool(CAUSE.search(sentence.text)) and not is_dangling


def _rows_after(sentence: Sentence) -> list[Sentence]:
    """The table of causes that "was due to the following:" introduces."""
    lines, line = [], sentence.after if sentence.text.endswith(":") else None
    while (
        line
        and line.form in (Form.HEADING, Form.ROWS)
        and line.page == sentence.page
        and len(lines) < _MOST_ROWS
    ):
        lines.append(line)
        line = line.after
    rows = [at for at, each in enumerate(lines) if each.form is Form.ROWS and each.text[0].isalpha()]
    return lines[: rows[-1] + 1] if rows else []


def _is_unrealised(sentence: Sentence) -> bool:
    said = statement(sentence.text)
    return bool(HYPOTHETICAL.search(said) or EXPECTING.search(said))


def _is_contrary(search: Search, told: list[Sentence]) -> bool:
    said = next(filter(None, (direction(statement(each.text)) for each in told)), 0)
    is_flipped = ("loss" in stems(subject(told[0].text))) != ("loss" in stems(search.question.text))
    return not (is_flipped or ADJUSTING.match(told[0].text)) and said * direction(search.question.text) < 0


def _objections(search: Search, account: _Account) -> Iterator[Objection]:
    opening = account.opening
    yield from off_the_point(search, opening, is_strict=True)
    if not opening.missing and opening.coverage < _CLEAR_COVERAGE:
        yield Objection(DOUBTFUL, "The quoted text may explain something other than what was asked.")
    if account.is_partial:
        yield Objection(
            DOUBTFUL, "The quoted text may explain only a part or a variant of the item asked about."
        )
    if not account.names_a_movement:
        is_vague = not any(MOVEMENT.search(each.text) for each in with_items(account.sentences))
        yield Objection(UNLIKELY if is_vague else DOUBTFUL, "The quoted text does not say that it moved.")
    if account.is_contrary:
        yield Objection(BESIDE_THE_POINT, "The filing says that it moved the other way.")
    if _is_unrealised(opening.sentence):
        yield ONLY_POSSIBLE
