"""Holds another model's answer against the question, and against Tieout's own answer to it."""

from collections.abc import Sequence
from decimal import Decimal

from ..core.models import instructed_model
from ..core.quantities import PERCENT, RATIO, is_money
from ..core.words import words
from ..tools.checker import Check, Finding, Verdict
from ..tools.checker.amounts import Amount, Fit
from ..tools.checker.drafts import Statement
from ..tools.checker.entailment import amounts_in, content, coverage
from ..tools.linker import Link
from .answer import Answer, Status

_OPENING_WORDS = 60
_ON_TOPIC, _NAMED = 0.3, 0.5
_CARRIED_ROUNDING, _ROUGHEST = Decimal("0.0005"), Decimal("0.05")
_YES_OR_NO = "Analyst's answer: {}\n\nAccording to the analyst: {}\nOPTIONS:\n- yes\n- no"


def audited(read: Sequence[Statement], link: Link, own: Answer | None) -> Finding | None:
    """Whether the text has Tieout's own figure, winner, or yes or no. None if that cannot be told."""
    compared = _compared(read, link, own) if own and own.status is Status.ANSWERED else None
    if own and compared and (compared[1] or _is_on_topic(read, link)):
        statement, status = compared[0], Verdict.SUPPORTED if compared[1] else Verdict.CONTRADICTED
        reason = f"Tieout's own answer: {own.text}"
        check = Check("the answer", status, reason, own.citations, own.value, own.unit)
    elif not _is_on_topic(read, link):
        statement, check = (
            read[0],
            Check("the answer", Verdict.UNVERIFIED, "It does not address the question."),
        )
    elif own and own.status is not Status.REFUSED and _is_beside(read, link, own):
        reason = f"It has little in common with Tieout's own answer: {own.text}"
        statement, check = read[0], Check("the answer", Verdict.UNVERIFIED, reason, own.citations)
    else:
        return None
    return Finding(statement.line, statement.text, (check,))


def _is_on_topic(read: Sequence[Statement], link: Link) -> bool:
    opening = " ".join(" ".join(each.said for each in read).split()[:_OPENING_WORDS])
    return (
        not link.terms
        or len(opening.split()) < _OPENING_WORDS // 4
        or coverage(" ".join(link.terms), opening) >= _ON_TOPIC
    )


def _is_beside(read: Sequence[Statement], link: Link, own: Answer) -> bool:
    """For an answer quoted from the filing: the text has few of the words that it adds to the question."""
    added = content(" ".join(each.quote for each in own.citations)) - content(link.question)
    held = content(" ".join(each.said for each in read))
    return not own.operands and len(added & held) < _ON_TOPIC * len(added)


def _compared(read: Sequence[Statement], link: Link, own: Answer) -> tuple[Statement, bool] | None:
    if own.verdict is not None:
        return _same_verdict(read, link, own.verdict) if _is_on_topic(read, link) else None
    if "rank" in link.cues:
        winner = own.text.partition(" had ")[0]
        naming = next((each for each in (read[0], *read[-2:]) if coverage(winner, each.said) >= _NAMED), None)
        return naming or read[-1], naming is not None
    if own.value is None:
        return None
    stated = [(each, amount) for each in read for amount in amounts_in(each.said)]
    same = next((each for each, amount in stated[::-1] if _is_same(amount, own.value, own.unit)), None)
    return same or (stated[-1][0] if stated else read[-1]), same is not None


def _same_verdict(read: Sequence[Statement], link: Link, verdict: bool) -> tuple[Statement, bool]:
    if plain := next((each for each in read if words(each.text)[:1] in (("yes",), ("no",))), None):
        return plain, (words(plain.text)[0] == "yes") == verdict
    ends = " ".join(each.said for each in dict.fromkeys([read[0], *read[-3:]]))
    yes, no = instructed_model().choose(_YES_OR_NO.format(ends, link.plain), ["yes", "no"])
    return read[-1], bool(yes > no) == verdict


def _is_same(amount: Amount, value: Decimal, unit: str | None) -> bool:
    """A question may ask for millions, or for a percent as a decimal, and the answer then omits the unit."""
    if is_money(unit):
        powers = (0,) if amount.step >= 1000 else (0, -3, -6, -9)
    else:
        powers = {(PERCENT, None): (0, -2), (RATIO, PERCENT): (2,)}.get((unit or "", amount.unit), (0,))
    exact = amount._replace(hedge="")
    return any(
        exact.fit(size, size * _CARRIED_ROUNDING) is Fit.RIGHT
        and abs(abs(amount.value) - size) <= size * _ROUGHEST
        for size in (abs(value).scaleb(power) for power in powers)
    )
