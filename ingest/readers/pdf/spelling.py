"""Repairs what PDF text layers do to words, and tells a garbage layer from a real one."""

import re
import unicodedata

LINE_END_HYPHEN = "\ufffe"
"""PDFium's stand-in for a hyphen that ends a printed line. No line break follows it."""

_STAND_INS = {
    **dict.fromkeys("\r\t\xa0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u3000\ufeff", " "),
    **dict.fromkeys("\xad\u2010\u2011", "-"),
    **dict.fromkeys("\u2012\u2015\u2500\uff0d", "—"),
    **dict.fromkeys("\uf0b7\uf0a7\uf0fc\uf0d8", "•"),
    **{"\x02": LINE_END_HYPHEN, "\uffe5": "¥", "\uff08": "(", "\uff09": ")", "\uff05": "%"},
}
_LEADER = re.compile(r"\.(?: ?\.){3,}|……+|____+")
_UNNAMED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_STRAY_SIGN = re.compile(r"[@<>=;?!#\\^|~{}`](?=\S)|,(?=[-./,A-Za-z])")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_SPLIT_LIGATURE = re.compile(r"(?<!Sano)(?<![wW]i)(?<!i-)(f[il]) (?=[a-z])")
_SPLIT_SIGNS = (" fi ", " fl ", "profi t", "nefi t", "nifi c")
_BROKEN_WORD = re.compile(rf"{LINE_END_HYPHEN}\n?(\w*)")
_WORD = re.compile(r"[^\W\d_]{4,}")
_PLAUSIBLE_WORD = re.compile(r"(?=.*[aeiouyAEIOUY])(?:[A-Z]+s?|[A-Z]{0,3}[a-z]+(?:[A-Z][a-z]+)*)")
_ENDING = re.compile(r"[a-z]{0,2}(?:ing|ion|ment|ity|ties|ies|ness|ture|ous|ive|al|ly|[ae]nce|ed|ble|er)s?")
_SAMPLE = 200


def tidy_in_place(text: str) -> str:
    """Plain spaces and hyphens, and no dot leaders, with every character left at its offset."""
    for odd, plain in _STAND_INS.items():
        if odd in text:
            text = text.replace(odd, plain)
    if "...." in text or ". . ." in text or "……" in text or "____" in text:
        text = _LEADER.sub(lambda leader: " " * len(leader[0]), text)
    return text


def is_legible(text: str) -> bool:
    """False for the control codes or shuffled characters that a font with no character map yields."""
    sample = text[:_SAMPLE] + text[len(text) // 2 :][:_SAMPLE]
    if _is_jumbled(sample) and _is_jumbled(text):
        return False
    words = _WORD.findall(sample)
    return len(words) < 8 or _mostly_plausible(words[-8:]) or _mostly_plausible(_WORD.findall(text))


def _is_jumbled(text: str) -> bool:
    return len(_UNNAMED.findall(text)) + 2 * len(_STRAY_SIGN.findall(text)) > max(8, 0.1 * len(text))


def _mostly_plausible(words: list[str]) -> bool:
    """Words of other scripts pass; accented Latin letters by the run do not."""
    plausible = sum(bool(_PLAUSIBLE_WORD.fullmatch(word)) or min(word) >= "\u0370" for word in words)
    return plausible >= 0.6 * len(words)


def needs_respelling(text: str) -> bool:
    return (
        LINE_END_HYPHEN in text
        or not text.replace("\n", " ").isprintable()
        or any(sign in text for sign in (*_SPLIT_SIGNS, *"\ufb00\ufb01\ufb02\ufb03\ufb04"))
    )


def respell(text: str, page: str) -> str:
    """Joins words split by a ligature or by the end of a line. `page` shows how the writer spells them."""
    if not text.isascii() or not text.isprintable():
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = _UNNAMED.sub("", _BROKEN_WORD.sub(lambda broken: _rejoin(broken, page), text))
    return _SPLIT_LIGATURE.sub(r"\1", text) if "fi " in text or "fl " in text else text


def _rejoin(broken: re.Match[str], page: str) -> str:
    """The hyphen stays unless the page has the word whole, or what follows it is only an ending."""
    head, tail = broken.string[max(0, broken.start() - 4) : broken.start()], broken[1]
    return tail if tail.islower() and (head + tail in page or _ENDING.fullmatch(tail)) else f"-{tail}"
