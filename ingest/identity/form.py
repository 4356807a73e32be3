"""Which kind of document this is."""

import re

from .wording import CUES, OPENING, Wording

_SIGNS = CUES["form"]["signs"]
_HEADLINE = re.compile(
    r"\b(?:reports|announces|delivers|posts)\b.{0,90}?\b(?:results|earnings|quarter|net income)"
)
_ANNOUNCED = re.compile(r"today (?:announced|reported|released)|(?:announced|reported|released) today")
_TITLE_LENGTH = 600
_LONGEST_RELEASE = 60
_SIGNS_OF_SPEECH = 3


def find_form(wording: Wording) -> str | None:
    if wording.sec_form:
        return wording.sec_form
    opening = wording.lower[:OPENING]
    is_long = len(wording.pages) > _LONGEST_RELEASE
    is_audited = any(sign in wording.lower for sign in _SIGNS["audit"])
    is_announced = _ANNOUNCED.search(opening) is not None
    titled = _titled(opening if is_audited or wording.has_tables else opening[:_TITLE_LENGTH])
    if not (is_audited or is_announced or wording.has_tables) and _is_speech(wording):
        return "transcript"
    if titled == "annual report" or (titled == "interim report" and not (is_audited and is_long)):
        return titled
    if is_audited and (is_long or not titled):
        return "interim report" if _covers_part_of_year(wording) else "annual report"
    if not titled and wording.has_tables and _covers_part_of_year(wording):
        return "earnings release" if is_announced else "interim report"
    return "earnings release" if is_announced and titled == "transcript" else titled


def _is_speech(wording: Wording) -> bool:
    return sum(sign in wording.lower for sign in _SIGNS["speech"]) >= _SIGNS_OF_SPEECH


def _covers_part_of_year(wording: Wording) -> bool:
    """An auditor's report also comes with half-year accounts."""
    return (
        sum(map(wording.lower.count, _SIGNS["interim"])) > sum(map(wording.lower.count, _SIGNS["annual"])) + 5
    )


def _titled(opening: str) -> str | None:
    """The earliest title. Boilerplate that points to the "annual report on Form 10-K" is none."""
    opening = re.sub(r"reports? on form", "", opening)
    found = [
        (opening.find(title), form)
        for form, titles in CUES["form"]["titles"].items()
        for title in titles
        if title in opening
    ]
    if headline := _HEADLINE.search(opening, 0, _TITLE_LENGTH):
        found.append((headline.start(), "earnings release"))
    return min(found)[1] if found else None
