"""Which kind of document this is."""

import re

from .wording import CUES, Wording

_HEADLINE = re.compile(
    r"\b(?:reports|announces|delivers|posts)\b.{0,90}?\b(?:results|earnings|quarter|net income)"
)
_ANNOUNCED = re.compile(r"today (?:announced|reported|released)|(?:announced|reported|released) today")
_OPENING = 3000
_LONGEST_RELEASE = 60
_SPEECH_SIGNS = 6


def find_form(wording: Wording) -> str | None:
    if wording.sec_form:
        return wording.sec_form
    opening = wording.lower[:_OPENING]
    is_long = len(wording.pages) > _LONGEST_RELEASE
    is_audited = any(sign in wording.lower for sign in CUES["form"]["signs"]["audit"])
    if not (is_long and is_audited) and _is_speech(wording):
        return "transcript"
    titled = _titled(opening)
    if titled in ("annual report", "interim report"):
        return titled
    if is_audited and (is_long or not titled):
        return "annual report"
    if titled == "transcript" and _ANNOUNCED.search(opening):
        return "earnings release"
    return titled


def _is_speech(wording: Wording) -> bool:
    start = wording.lower[: 4 * _OPENING]
    return sum(sign in start for sign in CUES["form"]["signs"]["speech"]) >= _SPEECH_SIGNS


def _titled(opening: str) -> str | None:
    found = [
        (opening.find(title), form)
        for form, titles in CUES["form"]["titles"].items()
        for title in titles
        if title in opening
    ]
    if headline := _HEADLINE.search(opening, 0, 600):
        found.append((headline.start(), "earnings release"))
    return min(found)[1] if found else None
