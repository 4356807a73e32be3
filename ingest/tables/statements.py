"""Picks out the consolidated primary statements, and the tables that are another entity's."""

from ...core.evidence import Document, Statement
from .tables import Draft
from .vocabulary import statement_titles, traits, words_of

_PAGES_APART = 3
_FEWEST_ROWS = 4
PARENT_COMPANY = "parent company"
_LEGAL_WORDS = frozenset("the inc corp corporation company co plc ltd limited and subsidiaries subsidiary companies consolidated its controlled entities".split())


def mark_statements(drafts: list[Draft], document: Document) -> None:
    """Notes and commentary borrow the statements' titles, but only the real ones stand together as a set."""
    sets: list[list[tuple[Draft, Statement]]] = []
    for draft in drafts:
        if any(_is_parent_only(text) for text in (*draft.around.titles, draft.around.earlier_title, draft.section)):
            draft.entity = PARENT_COMPANY
        elif draft.follows and not draft.around.titles:
            draft.entity = draft.follows.entity
        kind = _kind(draft, sets[-1][-1] if sets else None)
        if kind and not draft.entity:
            if not sets or not _belongs(draft, sets[-1][-1][0]):
                sets.append([])
            sets[-1].append((draft, kind))
    if not sets:
        return
    primary = max(sets, key=lambda found: _merit(found, document))
    has_income = any(kind == Statement.INCOME for _, kind in primary)
    for draft, kind in primary:
        is_combined = kind == Statement.COMPREHENSIVE and not has_income and _has_row(draft, "trading_row")
        draft.statement = Statement.INCOME if is_combined else kind
    _mark_subsidiaries(drafts, [found for found in sets if found is not primary], _company(primary))


def _is_parent_only(text: str) -> bool:
    return "parent_only" in traits(text) and "with_group" not in traits(text)


def _has_row(draft: Draft, trait: str) -> bool:
    return any(trait in traits(row.label) for row in draft.rows)


def _kind(draft: Draft, last: tuple[Draft, Statement] | None) -> Statement | None:
    titles = draft.around.titles
    for title in (*reversed(titles), " ".join(titles[-2:]), " ".join(titles[-3:]), draft.block.stub, draft.rows[0].label):
        for kind in _titled(title):
            if _has_row(draft, f"{kind}_row") and sum(bool(row.placed) for row in draft.rows) >= _FEWEST_ROWS - (kind == Statement.COMPREHENSIVE):
                return kind
    if last and draft.follows is last[0] and (not titles or last[1] != Statement.CASH_FLOW and all(traits(title) & {"per_share", "balance_row", "equity_row"} for title in titles)):
        return last[1]
    return None


def _titled(title: str) -> list[Statement]:
    squashed = "".join(words_of(title))
    if not ("statement" in squashed or "balancesheet" in squashed or "account" in squashed) or "not_primary" in traits(title):
        return []
    return [Statement(kind) for kind, parts in statement_titles().items() if any(part in squashed for part in parts)]


def _name(company: str) -> list[str]:
    return [word for word in words_of(company) if word not in _LEGAL_WORDS]


def _belongs(draft: Draft, last: Draft) -> bool:
    names = _name(draft.around.company), _name(last.around.company)
    return draft.page - last.rows[-1].page.number <= _PAGES_APART and (not all(names) or "".join(names[0]) == "".join(names[1]))


def _company(found: list[tuple[Draft, Statement]]) -> str:
    return next((draft.around.company for draft, _ in found if draft.around.company), "")


def _merit(found: list[tuple[Draft, Statement]], document: Document) -> tuple[int, bool, int, int]:
    kinds = {kind for _, kind in found}
    core = len(kinds & {Statement.BALANCE, Statement.CASH_FLOW}) + bool(kinds & {Statement.INCOME, Statement.COMPREHENSIVE})
    is_another = bool(_company(found) and document.company) and _name(_company(found)) != _name(document.company or "")
    return core, Statement.EQUITY in kinds, not is_another, sum(len(draft.rows) for draft, _ in found) // 40


def _mark_subsidiaries(drafts: list[Draft], others: list[list[tuple[Draft, Statement]]], own: str) -> None:
    """A second registrant has its own set of statements, and its name heads the pages of its notes."""
    names = {}
    for found in others:
        company = _company(found)
        if len(found) > 1 and company and _name(company) != _name(own):
            names[tuple(_name(company))] = company
            for draft, _ in found:
                draft.entity = company
    for draft in drafts if names else ():
        if not draft.statement and not draft.entity:
            heads = (draft.around.company, *draft.block.top.page.text.split("\n", 3)[:3])
            draft.entity = next((names[name] for head in heads if (name := tuple(_name(head))) in names), None)
