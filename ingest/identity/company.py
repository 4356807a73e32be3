"""Whose document this is, by name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import sqrt

from .ticker import LISTING
from .wording import CUES, OPENING, Wording, flatten

_NAMES = CUES["company"]
_FORMS = {form.lower(): form for form in reversed(_NAMES["legal_forms"])}
_FORM = "|".join(
    re.escape(spelling)
    for form in sorted(_NAMES["legal_forms"], key=len, reverse=True)
    for spelling in dict.fromkeys([form, form.upper()])
)
_LEGAL_FORM = re.compile(rf" (?:{_FORM})(?![\w/-])\.?(?:,? (?:{_FORM})(?![\w-])\.?)*")
_EXACT_NAME = re.compile(r"\(\s*(?:exact\s+)?name\s+of|exact\s+name\s+of", re.I)
_COVER_FURNITURE = re.compile(r"commission|file n|period|for the|^\W*or\W*$", re.I)
_WELCOME = re.compile(
    r"(?i:welcome(?:, everyone,)? to)(?: the)? (.{2,60}?)(?:'s)? "
    r"(?i:first|second|third|fourth|q[1-4]|fiscal|20\d\d)"
)
_HEADLINE = re.compile(
    r"^(.{2,60}?)(?: \(\w+\))? (?:reports|announces|delivers|posts|q[1-4]|20\d\d|annual report)\b",
    re.I | re.M,
)
_CALLS_ITSELF = re.compile(
    r"\W{0,3}(?:\(\W?(?:the|“|\")[^)]{0,40}(?:company|group|corporation|bank)|abn|acn)", re.I
)
_SPEAKS = re.compile(r"\W{1,3}(?:\(.{0,60}\),? )?(?:today |(?:20\d\d )?annual report)", re.I)
_LONGEST_NAME = 7
_TITLE_PAGES = 3
_TITLED, _ADDRESSED, _DEFINED = 8, 8, 3
_FEWEST_POINTS = 4


def find_company(wording: Wording, form: str | None) -> str | None:
    name = (
        _over_caption(wording.cover)
        or wording.declared.get("dei:EntityRegistrantName")
        or next(
            (name for line in wording.cover.splitlines() for name, _ in _legal_names(flatten(line))), None
        )
        or (_beside_listing(wording) if form in ("earnings release", "transcript") else None)
        or _most_named(wording)
        or _beside_listing(wording)
        or _in_title(wording)
    )
    return _for_display(name, wording) if name else None


def _over_caption(cover: str) -> str | None:
    """An SEC cover prints "(Exact name of registrant ...)" under the name."""
    caption = _EXACT_NAME.search(cover)
    above = [
        line
        for line in cover[: caption.start() if caption else 0].splitlines()
        if any(map(str.isalpha, line))
    ]
    return above[-1] if above and not _COVER_FURNITURE.search(above[-1]) else None


def _beside_listing(wording: Wording) -> str | None:
    """A release introduces the company just before its listing: "Acme Inc. (NYSE: ACME) today ..."."""
    listing = LISTING.search(wording.flat, 0, 2 * OPENING)
    before = wording.flat[max(0, listing.start() - 160) : listing.start()] if listing else ""
    names = [name for name, _ in _legal_names(before)]
    return names[-1] if names else _name_ending(before.rpartition("(")[0])


def _most_named(wording: Wording) -> str | None:
    """The name with most points: a few for being used, and more where only the company itself would stand."""
    uses: Counter[str] = Counter()
    places: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for name, points in _mentions(wording):
        key = re.sub(r"\W", "", name.lower()).replace("limited", "ltd")
        spellings.setdefault(key, name)
        uses[key] += 1
        places[key] += points
    scores = {key: 2 * sqrt(count) + places[key] for key, count in uses.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _FEWEST_POINTS:
        return None
    # A line break may have cut off the name's first word.
    fuller = max((key for key in scores if key.endswith(best) and uses[key] >= uses[best]), key=len)
    return _with_partner(spellings[fuller], wording)


def _mentions(wording: Wording) -> Iterator[tuple[str, int]]:
    first_word = wording.lower[:30].partition(" ")[0] + " "
    for index, page in enumerate(wording.pages):
        for previous, line in pairwise(["", *map(flatten, page.splitlines())]):
            addressee = _addressee(previous, line)
            if addressee and not _LEGAL_FORM.search(addressee):
                yield addressee, _ADDRESSED
            for name, start in _legal_names(line):
                is_title = (index < _TITLE_PAGES and 2 * len(name) > len(line)) or name.lower().startswith(
                    first_word
                )
                is_addressee = f"{previous} {line[:start]}".lower().endswith(tuple(_NAMES["addressed_to"]))
                is_title = is_title or _SPEAKS.match(line, start + len(name)) is not None
                is_defined = _CALLS_ITSELF.match(line, start + len(name)) is not None
                yield name, _TITLED * is_title + _ADDRESSED * is_addressee + _DEFINED * is_defined


def _addressee(previous: str, line: str) -> str | None:
    """The rest of a line such as "To the stockholders of ...", if all of it is a name."""
    if not (line.startswith("To the") or (previous.startswith("To the") and previous.endswith(" of"))):
        return None
    rest = line.rpartition(" of ")[2].rstrip(":")
    return rest if rest == _name_ending(rest) else None


def _with_partner(name: str, wording: Wording) -> str:
    """ "And" mostly parts two names, but not if the same word nearly always comes before it."""
    partners = Counter(
        wording.flat[max(0, position - 30) : position].rpartition(" ")[2]
        for position in wording.positions(f" and {name.lower()}")
    )
    partner, uses = max(partners.items(), key=lambda pair: pair[1], default=("", 0))
    is_one_name = partner[:1].isupper() and 3 * uses > 2 * wording.lower.count(name.lower())
    return f"{partner} and {name}" if is_one_name else name


def _in_title(wording: Wording) -> str | None:
    titles = "\n".join(line for line in wording.pages[0].splitlines()[:3] if not line.endswith("."))
    match = _HEADLINE.search(titles) or _WELCOME.search(wording.flat, 0, OPENING)
    name = _name_ending(match[1]) if match else None
    return name if match and name == match[1] else None


def _legal_names(line: str) -> Iterator[tuple[str, int]]:
    """Each name that ends in a legal form, and where it starts."""
    for form in _LEGAL_FORM.finditer(line):
        before = line[max(0, form.start() - 90) : form.start()]
        stem = _name_ending(before)
        if stem is None and form[0].strip(" .") in _NAMES["only_in_names"]:
            stem = before.rpartition(" ")[2]
        if stem and not any(bystander in stem.lower() for bystander in _NAMES["bystanders"]):
            yield stem + form[0], form.start() - len(stem)


def _name_ending(text: str) -> str | None:
    """The run of capitalised words at the end of the text."""
    words: list[str] = []
    for word in reversed(text.split()[-_LONGEST_NAME:]):
        bare = word.lstrip('("“')
        ends_clause = word[-1] in ":;)”" or (word[-1] in ",." and len(word) > 4 and bool(words))
        is_name = not bare.islower() if bare[:1].isalpha() else bare[:1].isdigit() and bare[-1].isalpha()
        if (
            ends_clause
            or not (is_name or bare in _NAMES["connectors"])
            or bare.lower() in _NAMES["not_in_names"]
        ):
            break
        words.insert(0, bare)
        if bare != word:
            break
    while words and words[0].lower() in _NAMES["connectors"]:
        del words[0]
    return " ".join(words) or None


def _for_display(name: str, wording: Wording) -> str:
    """Covers shout. Each word takes the case that the running text gives it."""
    name = re.sub(r"(?i)^the |[®™*_]| (?=[.,])|\s*/\w+/?$(?<!a/s)", "", flatten(name)).strip(" ,")
    # Small capitals come out of a PDF with a space after each initial.
    name = re.sub(r"\b([A-Z]) ([A-Z]{2,})", lambda split: _rejoined(split, wording), name)
    name = re.sub(r"(?<=[A-Za-z]{5})\.$", "", name)
    if any(map(str.islower, name)):
        return name
    return " ".join(_recased(word, wording) for word in name.split())


def _rejoined(split: re.Match[str], wording: Wording) -> str:
    word = split[1] + split[2]
    return word if f" {word.lower()} " in wording.lower else split[0]


def _recased(word: str, wording: Wording) -> str:
    bare = word.rstrip(".,")
    if bare.lower() in _FORMS:
        return _FORMS[bare.lower()] + word[len(bare) :]
    if bare.lower() in (*_NAMES["connectors"], "and"):
        return word.lower()
    spellings = Counter(_spellings(bare, wording))
    if not spellings:
        return word.capitalize() if len(bare) > 3 else word
    spelling = spellings.most_common(1)[0][0]
    return (spelling.capitalize() if spelling.islower() else spelling) + word[len(bare) :]


def _spellings(word: str, wording: Wording) -> Iterator[str]:
    """Capitals count only in running text, since every title has them."""
    for position in wording.positions(f" {word.lower()}"):
        stop = position + 1 + len(word)
        spelling, following = wording.flat[position + 1 : stop], wording.flat[stop : stop + 2]
        if not following[:1].isalpha() and (following.islower() or not spelling.isupper()):
            yield spelling
