"""Picks out the consolidated primary statements, and the tables that are another entity's."""

from typing import NamedTuple

from ...core.evidence import Document, Statement
from ..layout import Page
from .drafts import Draft
from .headings import read_heading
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


def mark_statements(drafts: list[Draft], document: Document, pages: list[Page]) -> None:
    """Notes and commentary borrow the statements' titles, but only the real ones stand together as a set."""
    sets: list[list[_Candidate]] = []
    for draft in drafts:
        candidate = _titled(draft) or (_carried_over(draft, sets[-1][-1]) if sets else None)
        draft.entity = _parent_entity(draft, candidate)
        if candidate and not draft.entity:
            if not sets or not _belongs(candidate, sets[-1], pages):
                sets.append([])
            sets[-1].append(candidate)
    if not sets:
        return
    primary = max(sets, key=lambda found: _merit(found, document))
    has_income = any(each.kind == Statement.INCOME for each in primary)
    for draft, kind, title in primary:
        is_combined = kind == Statement.COMPREHENSIVE and not has_income and _is_combined(draft)
        draft.statement, draft.heading = Statement.INCOME if is_combined else kind, title
    _mark_other_entities(drafts, [found for found in sets if found is not primary], primary)


def _is_combined(draft: Draft) -> bool:
    follows_income = draft.follows is not None and draft.follows.statement == Statement.INCOME
    return _has_row(draft, "trading_row") or (follows_income and _has_row(draft, "per_share"))


def _page_head(draft: Draft) -> list[str]:
    return draft.block.top.page.text[: min(600, draft.block.top.start)].split("\n")[:_HEAD_LINES]


def _is_parent_only(text: str) -> bool:
    return "parent_only" in traits(text) and "with_group" not in traits(text)


def _parent_entity(draft: Draft, candidate: _Candidate | None) -> str | None:
    if any(
        map(
            _is_parent_only,
            (
                *draft.around.titles,
                " ".join(draft.around.titles),
                candidate.title if candidate else draft.heading,
            ),
        )
    ):
        return PARENT_COMPANY
    if draft.follows and not draft.around.titles:
        return draft.follows.entity
    if candidate and "group_title" in traits(candidate.title):
        return None
    notes_heads = [line for line in _page_head(draft) if line.lower().startswith("notes to")]
    return PARENT_COMPANY if any(map(_is_parent_only, (draft.section, *notes_heads))) else None


def _has_row(draft: Draft, trait: str) -> bool:
    return any(trait in traits(row.label) for row in draft.rows)


def _titled(draft: Draft) -> _Candidate | None:
    titles = draft.around.titles
    if (draft.around.caption.endswith(":") and not titles) or sum(
        bool(row.placed) for row in draft.rows
    ) < _FEWEST_ROWS:
        return None
    is_wrapped = len(titles) > 1 and "joins" in traits(titles[-1])
    tried = [*reversed(titles[: len(titles) - is_wrapped]), draft.block.stub]
    tried.insert(0 if is_wrapped else len(tried), " ".join(titles[-3:] if is_wrapped else titles[-2:]))
    if not draft.around.caption and draft.is_first_on_page:
        tried += [
            draft.around.subheading,
            *(line for line in _page_head(draft) if len(line) < 90 and line[-1:] != "."),
        ]
    for title in tried:
        for kind in statement_kinds(title):
            if _has_row(draft, f"{kind}_row"):
                return _Candidate(draft, Statement(kind), title)
    return None


def _carried_over(draft: Draft, last: _Candidate) -> _Candidate | None:
    """More of a statement under headings of its own, such as its per-share figures."""
    if draft.follows is not last.draft:
        return None
    if last.kind in (Statement.INCOME, Statement.COMPREHENSIVE) and _has_row(draft, "per_share"):
        fits = all("per_share" in traits(title) for title in draft.around.titles) and _same_periods(
            draft, last.draft
        )
    elif last.kind == Statement.EQUITY:
        fits = not draft.around.titles and _has_row(draft, "equity_row")
    else:
        fits = not draft.around.titles and _has_row(draft, f"{last.kind}_row") and not _is_finished(last)
    return last._replace(draft=draft) if fits else None


def _is_finished(candidate: _Candidate) -> bool:
    return candidate.kind == Statement.BALANCE and _has_row(candidate.draft, "total_claims_row")


def _same_periods(first: Draft, second: Draft) -> bool:
    mentions = [
        [read_heading(text).mentions for column in draft.block.columns for text in column.texts[-1:]]
        for draft in (first, second)
    ]
    return mentions[0] == mentions[1] or not mentions[0]


def _name(company: str) -> str:
    return "".join(word for word in words_of(company) if word not in legal_words())


def _company(found: list[_Candidate]) -> str:
    return next((each.draft.around.company for each in found if each.draft.around.company), "")


def _belongs(candidate: _Candidate, found: list[_Candidate], pages: list[Page]) -> bool:
    """Near the others, of the same company, and not a second statement of a kind that they already have."""
    draft, last = candidate.draft, found[-1]
    names = _name(draft.around.company), _name(_company(found))
    between = sum(
        len(page.text) > _NEARLY_BLANK for page in pages[last.draft.rows[-1].page.number : draft.page - 1]
    )
    if between > _PAGES_BETWEEN or (all(names) and names[0] != names[1]):
        return False
    if (
        any(line.lower().startswith("notes to") for line in _page_head(draft))
        and draft.page > last.draft.page
    ):
        return False
    twins = [each for each in found if each.kind == candidate.kind]
    if not twins:
        return True
    is_group = ["group_title" in traits(title) for title in (candidate.title, twins[-1].title)]
    return twins[-1] is last and not between and is_group[0] >= is_group[1]


def _merit(found: list[_Candidate], document: Document) -> tuple[int, bool, bool, bool, int]:
    kinds = {each.kind for each in found}
    core = len(kinds & {Statement.BALANCE, Statement.CASH_FLOW}) + bool(
        kinds & {Statement.INCOME, Statement.COMPREHENSIVE}
    )
    is_group = any("group_title" in traits(each.title) for each in found)
    is_own = not (_company(found) and document.company) or _name(_company(found)) == _name(
        document.company or ""
    )
    return (
        core,
        is_group,
        Statement.EQUITY in kinds,
        is_own,
        sum(len(each.draft.rows) for each in found) // 30,
    )


def _mark_other_entities(
    drafts: list[Draft], others: list[list[_Candidate]], primary: list[_Candidate]
) -> None:
    """A second registrant has its own set of statements, and its name heads the pages of its notes."""
    names = {}
    is_group = any("group_title" in traits(each.title) for each in primary)
    for found in (found for found in others if len({each.kind for each in found}) > 1):
        company = _company(found)
        if company and _name(company) != _name(_company(primary)):
            entity = names[_name(company)] = company
        elif (
            is_group
            and found[0].draft.page >= primary[0].draft.page
            and not any("group_title" in traits(each.title) for each in found)
        ):
            entity = PARENT_COMPANY
        else:
            continue
        for each in found:
            each.draft.entity = entity
    for draft in drafts if names else ():
        if not draft.statement and not draft.entity:
            heads = map(_name, (draft.around.company, *_page_head(draft)[:3]))
            draft.entity = next((names[name] for name in heads if name in names), None)
