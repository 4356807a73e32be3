"""The symbol that a company's ordinary shares trade under."""

import re
from collections.abc import Iterator

from .wording import CUES, OPENING, Wording, flatten

_TICKERS = CUES["ticker"]
_EXCHANGE = "|".join(map(re.escape, _TICKERS["exchanges"]))
_SYMBOL = r"[A-Z][A-Z\d]{0,4}(?:[.-][A-Z]{1,2})?"
LISTING = re.compile(rf"\b(?i:{_EXCHANGE})(?: ?[A-Z][A-Za-z]*){{0,3}} ?: ?[\"“]?({_SYMBOL})(?![\w/])")

_AFTER_CUE = re.compile(rf"s?(?: (?:is|of|number))?[\s:,\"“'‘(]+({_SYMBOL}|\d{{4,6}})(?![\w/])")
_SHARE_CLASS = re.compile(r"common|ordinary|depositary|capital stock|units", re.I)
_COVER_SYMBOL = re.compile(rf"(?<![\w$./-])(?<!(?i:class) )(?<!(?i:series) )({_SYMBOL})(?![\w/]|\.\w)")


def find_ticker(wording: Wording) -> str | None:
    return next(filter(_is_ticker, _candidates(wording)), None)


def _candidates(wording: Wording) -> Iterator[str]:
    yield wording.declared.get("dei:TradingSymbol", "").upper()
    cover = flatten(wording.cover)
    table = cover.lower().find("section 12(b)")
    if table >= 0 and "symbol" in cover[table : table + 600].lower():
        share_class = _SHARE_CLASS.search(cover, table, table + 600)
        if share_class:
            yield from _COVER_SYMBOL.findall(cover[share_class.end() : share_class.end() + 120])
    if not cover:
        yield from LISTING.findall(wording.flat, 0, 2 * OPENING)
    for following in wording.after(_TICKERS["cues"], 24):
        if match := _AFTER_CUE.match(following):
            yield match[1]
    yield from LISTING.findall(wording.flat, 0, 10 * OPENING)


def _is_ticker(symbol: str) -> bool:
    is_word = symbol in _TICKERS["not_tickers"] or symbol in _TICKERS["exchanges"]
    return not is_word and re.fullmatch(rf"{_SYMBOL}|\d{{4,6}}", symbol) is not None
