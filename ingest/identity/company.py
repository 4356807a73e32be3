"""Whose document this is: the company's name and its ticker."""

import re
from collections import Counter
from collections.abc import Iterator

from .wording import CUES, Wording, flatten

_NAMES, _TICKERS = CUES["company"], CUES["ticker"]
_FORMS = {form.lower(): form for form in reversed(_NAMES["legal_forms"])}
_FORM = "|".join(
    re.escape(spelling)
    for form in sorted(_NAMES["legal_forms"], key=len, reverse=True)
    for spelling in dict.fromkeys([form, form.upper()])
)
_LEGAL_FORM = re.compile(rf" (?:{_FORM})(?![\w-])\.?(?:,? (?:{_FORM})(?![\w-])\.?)*")
_EXACT_NAME = re.compile(
    r"\(?\s*(?:exact\s+)?name\s+of\s+(?:the\s+)?(?:registrant|issuer|small\s+business)", re.I
)
_EXCHANGE = "|".join(map(re.escape, _TICKERS["exchanges"]))
_SYMBOL = r"[A-Z][A-Z\d]{0,4}(?:[.-][A-Z]{1,2})?"
_LISTING = re.compile(rf"\b(?i:{_EXCHANGE})(?: ?[A-Z][A-Za-z]*){{0,3}} ?: ?[\"“]?({_SYMBOL})(?![\w/])")
_AFTER_CUE = re.compile(rf"s?(?: (?:is|of|number))?[\s:,\"“'‘(]+({_SYMBOL}|\d{{4,6}})(?![\w/])")
_SHARE_CLASS = re.compile(r"(?i:common|ordinary|depositary|capital stock|units)")
_COVER_SYMBOL = re.compile(rf"(?<![\w$./-])(?<!(?i:class) )(?<!(?i:series) )({_SYMBOL})(?![\w/]|\.\w)")
_SPEAKS_FOR = re.compile(
    r"(?i:welcome to)(?: the)? (.{2,60}?)(?:'s)? (?i:first|second|third|fourth|q[1-4]|fiscal|20\d\d)"
)
_HEADLINE = re.compile(
    r"^(.{2,60}?) (?:reports|announces|delivers|posts|q[1-4]|(?:19|20)\d\d|annual report)\b", re.I | re.M
)
_OPENING = 3000
_LONGEST_NAME = 7


def find_company(wording: Wording) -> str | None:
    name = (
        wording.declared.get("dei:EntityRegistrantName")
        or _on_cover(wording.cover)
        or _beside_listing(wording)
        or _most_named(wording)
        or _in_title(wording)
    )
    return _for_display(name, wording) if name else None


def find_ticker(wording: Wording) -> str | None:
    return next(filter(_is_ticker, _ticker_candidates(wording)), None)


def _ticker_candidates(wording: Wording) -> Iterator[str]:
    yield wording.declared.get("dei:TradingSymbol", "").upper()
    cover = flatten(wording.cover)
    table = cover.lower().find("pursuant to section 12(b)")
    if table >= 0 and "symbol" in cover[table : table + 600].lower():
        share_class = _SHARE_CLASS.search(cover, table, table + 600)
        if share_class:
            yield from _COVER_SYMBOL.findall(cover[share_class.end() : share_class.end() + 120])
    if not cover:
        yield from _LISTING.findall(wording.flat, 0, 2 * _OPENING)
    for following in wording.after(_TICKERS["cues"], 24):
        if match := _AFTER_CUE.match(following):
            yield match[1]
    yield from _LISTING.findall(wording.flat, 0, 10 * _OPENING)


def _is_ticker(symbol: str) -> bool:
    is_word = symbol in _TICKERS["not_tickers"] or symbol in _TICKERS["exchanges"]
    return not is_word and re.fullmatch(rf"{_SYMBOL}|\d{{4,6}}", symbol) is not None


def _on_cover(cover: str) -> str | None:
    if caption := _EXACT_NAME.search(cover):
        above = [line for line in cover[: caption.start()].splitlines() if any(map(str.isalpha, line))]
        if above and not re.search(r"(?i)commission|file n|period|for the", above[-1]):
            return above[-1]
    return next((name for line in cover.splitlines() for name, _ in _legal_names(flatten(line))), None)


def _beside_listing(wording: Wording) -> str | None:
    """A release introduces the company just before its listing: "Acme Inc. (NYSE: ACME) today ..."."""
    listing = _LISTING.search(wording.flat, 0, 2 * _OPENING)
    if not listing:
        return None
    before = wording.flat[max(0, listing.start() - 160) : listing.start()]
    names = [name for name, _ in _legal_names(before)]
    return names[-1] if names else _name_ending(before[: before.rfind("(")]) if "(" in before else None


def _most_named(wording: Wording) -> str | None:
    """The legal name used most, where the title page and the auditor's address count for many uses."""
    scores: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for index, page in enumerate(wording.pages):
        for line in page.splitlines():
            if not _LEGAL_FORM.search(line):
                continue
            line = flatten(line)
            for name, start in _legal_names(line):
                key = re.sub(r"\W", "", name.lower()).replace("limited", "ltd")
                spellings.setdefault(key, name)
                is_addressee = line[:start].lower().endswith(tuple(_NAMES["addressed_to"]))
                scores[key] += 1 + 8 * (index < 2) + 4 * is_addressee
    return spellings[scores.most_common(1)[0][0]] if scores else None


def _in_title(wording: Wording) -> str | None:
    match = _SPEAKS_FOR.search(wording.flat, 0, _OPENING) or _HEADLINE.search(wording.pages[0][:400])
    return _name_ending(match[1]) if match else None


def _legal_names(line: str) -> Iterator[tuple[str, int]]:
    """Each name that ends in a legal form, and where it starts."""
    for form in _LEGAL_FORM.finditer(line):
        stem = _name_ending(line[max(0, form.start() - 90) : form.start()])
        if stem and not any(bystander in stem.lower() for bystander in _NAMES["bystanders"]):
            yield stem + form[0], form.start() - len(stem)


def _name_ending(text: str) -> str | None:
    """The run of capitalised words at the end of the text."""
    words: list[str] = []
    for word in reversed(text.split()[-_LONGEST_NAME:]):
        bare = word.lstrip('("“')
        ends_clause = word[-1] in ":;)”" or (word[-1] in ",." and len(word) > 4 and bool(words))
        is_name = any(map(str.isupper, bare[:2])) or bare in _NAMES["connectors"]
        if ends_clause or not is_name or bare.lower() in _NAMES["not_in_names"]:
            break
        words.insert(0, bare)
        if bare != word:
            break
    while words and words[0].lower() in _NAMES["connectors"]:
        del words[0]
    return " ".join(words) or None


def _for_display(name: str, wording: Wording) -> str:
    """Covers shout. Each word takes the case that the running text gives it."""
    name = re.sub(r"(?i)^the |[®™*_]|\s*/\w+/?$(?<!a/s)", "", flatten(name)).strip(" ,")
    words = name.split()
    if words and words[-1].endswith(".") and len(words[-1]) > 5 and words[-1].count(".") == 1:
        words[-1] = words[-1][:-1]
    if any(map(str.islower, name)):
        return " ".join(words)
    return " ".join(_recased(word, wording) for word in words)


def _recased(word: str, wording: Wording) -> str:
    bare = word.rstrip(".,")
    if bare.lower() in _FORMS:
        return _FORMS[bare.lower()] + word[len(bare) :]
    if bare.lower() in (*_NAMES["connectors"], "and"):
        return word.lower()
    uses = re.finditer(rf" {re.escape(bare.lower())}(?:'s)? (?=[a-z])", wording.lower[:200_000])
    spellings = Counter(
        wording.flat[use.start() + 1 : use.start() + 1 + len(bare)]
        for use in uses
        if not wording.flat[use.end() : use.end() + 2].isupper()
    )
    if not spellings:
        return word.title() if len(bare) > 3 else word
    spelling = spellings.most_common(1)[0][0]
    return (spelling.title() if spelling.islower() else spelling) + word[len(bare) :]
