"""Picks out the consolidated primary statements, and the tables that are another entity's."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.evidence import Document, Statement
from ..layout import Page
from .clock import combine
from .drafts import Draft
from .vocabulary import legal_words, statement_kinds, traits, words_of

PARENT_COMPANY = "parent company"

_PAGES_BETWEEN = 2
_NEARLY_BLANK = 500
_FEWEST_ROWS = 3
_HEAD_LINES = 6


class _Candidate(NamedTuple):
    draft: Draft
    kind: Statement
    title: str

    @property
    def is_group(self) -> bool:
        return "group_title" in traits(self.title)


def mark_statements(drafts: list[Draft], document: Document, pages: list[Page]) -> None:
    """Notes and commentary borrow the statements' titles, but only the real ones stand together as a set."""
    sets: list[list[_Candidate]] = []
    last = None
    for draft in drafts:
        candidate = _titled(draft) or (last and _carried_over(draft, last))
        draft.entity = _parent_entity(draft, candidate)
        if candidate and not draft.entity:
            _set_for(candidate, sets, pages).append(candidate)
            last = candidate
    if not sets:
        return
    primary = max(sets, key=lambda found: _merit(found, document))
    _mark_other_entities(drafts, [found for found in sets if found is not primary], primary)
    has_income = any(each.kind == Statement.INCOME for each in primary)
    for draft, kind, title in primary:
        is_combined = kind == Statement.COMPREHENSIVE and not has_income and _is_combined(draft)
        draft.statement, draft.heading, draft.entity = Statement.INCOME if is_combined else kind, title, None


def _set_for(candidate: _Candidate, sets: list[list[_Candidate]], pages: list[Page]) -> list[_Candidate]:
    """A group's statements and its parent's may alternate, so the last two sets are both open."""

    def likeness(found: list[_Candidate]) -> tuple[bool, bool]:
        return _name(_company(found)) == _name(candidate.draft.around.company), found[
            0
        ].is_group == candidate.is_group

    fitting = [found for found in reversed(sets[-2:]) if _belongs(candidate, found, pages)]
    if not fitting:
        sets.append([])
    return max(fitting, key=likeness, default=sets[-1])


def _is_combined(draft: Draft) -> bool:
    follows_income = draft.follows is not None and draft.follows.statement == Statement.INCOME
    return _has_row(draft, "trading_row") or (follows_income and _has_row(draft, "per_share"))


def _page_head(draft: Draft) -> list[str]:
    return draft.block.top.page.text[: min(600, draft.block.top.start)].split("\n")[:_HEAD_LINES]


def _notes_heads(draft: Draft) -> list[str]:
    return [line for line in _page_head(draft) if line.lower().startswith("notes to")]


def _is_parent_only(text: str) -> bool:
    return "parent_only" in traits(text) and "with_group" not in traits(text)


def _parent_entity(draft: Draft, candidate: _Candidate | None) -> str | None:
    titles = draft.around.titles
    own = (*titles, " ".join(titles), candidate.title if candidate else draft.heading)
    if any(map(_is_parent_only, own)):
        return PARENT_COMPANY
    if draft.follows and not titles:
        return draft.follows.entity
    if candidate and candidate.is_group:
        return None
    return PARENT_COMPANY if any(map(_is_parent_only, (draft.section, *_notes_heads(draft)))) else None


def _has_row(draft: Draft, trait: str) -> bool:
    return any(trait in traits(row.label) for row in draft.rows)


def _titled(draft: Draft) -> _Candidate | None:
    is_introduced = draft.around.caption.endswith(":") and not draft.around.titles
    if is_introduced or sum(bool(row.placed) for row in draft.rows) < _FEWEST_ROWS:
        return None
    for title in _possible_titles(draft):
        for kind in statement_kinds(title):
            if _has_row(draft, f"{kind}_row"):
                return _Candidate(draft, Statement(kind), title)
    return None


def _possible_titles(draft: Draft) -> Iterator[str]:
    """The likeliest first. A title may wrap, or stand at the head of the page over other text."""
    titles = draft.around.titles
    if len(titles) > 1 and any("joins" in traits(title) for title in titles[-2:]):
        yield " ".join(titles[-3:])
    yield from reversed(titles)
    yield " ".join(titles[-2:])
    yield draft.block.stub
    if not draft.around.caption and draft.is_first_on_page:
        yield draft.around.subheading
        yield from (line for line in _page_head(draft) if len(line) < 90 and not line.endswith("."))


def _carried_over(draft: Draft, last: _Candidate) -> _Candidate | None:
    """More of a statement under headings of its own, such as its per-share figures."""
    if draft.follows is not last.draft:
        return None
    titles = draft.around.titles
    if last.kind in (Statement.INCOME, Statement.COMPREHENSIVE) and _has_row(draft, "per_share"):
        fits = all("per_share" in traits(title) for title in titles) and _years(draft) == _years(last.draft)
    else:
        is_finished = last.kind == Statement.BALANCE and _has_row(last.draft, "total_claims_row")
        fits = not titles and not is_finished and _has_row(draft, f"{last.kind}_row")
    return last._replace(draft=draft) if fits else None


def _years(draft: Draft) -> list[int | None]:
    mentions = (combine(tuple(column.texts)) for column in draft.block.columns)
    return [each.year or each.date_year for each in mentions]


def _name(company: str) -> str:
    return "".join(word for word in words_of(company) if word not in legal_words())


def _company(found: list[_Candidate]) -> str:
    return next((each.draft.around.company for each in found if each.draft.around.company), "")


def _belongs(candidate: _Candidate, found: list[_Candidate], pages: list[Page]) -> bool:
    """Near the others, and of a kind that they lack, or else the very next part of the last of them."""
    draft, last = candidate.draft, found[-1]
    skipped = pages[last.draft.rows[-1].page.number : draft.page - 1]
    between = sum(len(page.text) > _NEARLY_BLANK for page in skipped)
    if between > _PAGES_BETWEEN or (draft.page > last.draft.page and _notes_heads(draft)):
        return False
    if all(each.kind != candidate.kind for each in found):
        return True
    is_same_company = _name(draft.around.company) in ("", _name(last.draft.around.company or _company(found)))
    is_next_part = last.kind == candidate.kind and not between
    return is_next_part and is_same_company and candidate.is_group >= last.is_group


def _merit(found: list[_Candidate], document: Document) -> tuple[int, ...]:
    kinds = {Statement.INCOME if each.kind == Statement.COMPREHENSIVE else each.kind for each in found}
    is_group = any(each.is_group for each in found)
    is_own = _name(_company(found)) in ("", _name(document.company or ""))
    length = sum(len(each.draft.rows) for each in found) // 30
    return len(kinds - {Statement.EQUITY}), is_group, Statement.EQUITY in kinds, is_own, length


def _mark_other_entities(
    drafts: list[Draft], others: list[list[_Candidate]], primary: list[_Candidate]
) -> None:
    """A second registrant has its own set of statements, and its name heads the pages of its notes."""
    names = {}
    for found in others:
        if len({each.kind for each in found}) > 1 and (entity := _entity(found, primary)):
            names[_name(entity)] = entity
            for each in found:
                each.draft.entity = entity
    for draft in drafts if names else ():
        heads = map(_name, (draft.around.company, *_page_head(draft)[:3]))
        draft.entity = draft.entity or next((names[name] for name in heads if name in names), None)


def _entity(found: list[_Candidate], primary: list[_Candidate]) -> str | None:
    """Statements that follow the group's, and do not say that they are consolidated, are the parent's."""
    if _name(_company(found)) not in ("", _name(_company(primary))):
        return _company(found)
    is_unconsolidated = any(each.is_group for each in primary) and not any(each.is_group for each in found)
    return PARENT_COMPANY if is_unconsolidated and found[0].draft.page >= primary[0].draft.page else None
