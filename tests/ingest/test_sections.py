from tieout.ingest.layout import Page
from tieout.ingest.sections import find_sections

PROSE = "The company makes pumps and valves, and sells them to builders in many countries."


def sections(*pages):
    return find_sections([Page(number, text) for number, text in enumerate(pages, 1)])


def titles(*pages):
    return [section.title for section in sections(*pages)]


def test_contents_and_cross_references_open_nothing():
    contents = (
        "Item 1. Business 3\nItem 1A. Risk Factors 9\nItem 2. Properties 14\nItem 3. Legal Proceedings 15"
    )
    body = f"ITEM 1. BUSINESS\n{PROSE} For more, see\nItem 1A. Risk Factors\nItem 2. Properties. {PROSE}"
    found = sections(contents, body)
    assert [(each.page, each.title) for each in found] == [(2, "Item 1. Business"), (2, "Item 2. Properties")]
    assert body[found[1].offset :].startswith("Item 2.")


def test_running_heads_do_not_end_a_note():
    pages = [
        f"Notes to Consolidated Financial Statements\n{text}" for text in ("Note 1 — Debt", *[PROSE] * 4)
    ]
    assert titles("Item 16. Summary\nNone.", *pages)[1:] == [
        "Financial Statements > Notes to Consolidated Financial Statements",
        "Financial Statements > Note 1. Debt",
    ]


def test_bare_note_numbers_count_only_in_the_notes_and_in_order():
    notes = (
        f"Notes to the financial statements\n1 Basis of preparation\n{PROSE}\n(2) Inventories\n{PROSE}\n"
        f"2 Critical accounting\njudgements\n{PROSE}\n31 December 2022\nGoing concern\n{PROSE}"
    )
    found = [
        title.rpartition("Statements > ")[2]
        for title in titles(f"Strategic report\n1 Our goals\n{PROSE}", notes)
    ]
    assert [title for title in found if " > " not in title] == [
        "Strategic report",
        "Notes to the financial statements",
        "Note 1. Basis of preparation",
        "Note 2. Critical accounting judgements",
    ]


def test_a_subheading_stands_under_its_item():
    assert titles(f"Item 7. Discussion\n{PROSE}\nLIQUIDITY AND CAPITAL RESOURCES\n{PROSE}")[-1] == (
        "Item 7. Discussion > Liquidity and Capital Resources"
    )
