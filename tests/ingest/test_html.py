from datetime import date
from decimal import Decimal

from tieout.core.periods import Period
from tieout.ingest.layout import Tag
from tieout.ingest.readers.html import read_html

HEADER = """<div style="display:none"><ix:header><ix:hidden>
<ix:nonNumeric name="dei:DocumentType">10-K</ix:nonNumeric></ix:hidden><ix:resources>
<xbrli:context id="y"><xbrli:entity><xbrli:segment>
<xbrldi:explicitMember>x:PumpsMember</xbrldi:explicitMember>
</xbrli:segment></xbrli:entity><xbrli:period><xbrli:startDate>2024-01-01</xbrli:startDate>
<xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
<xbrli:unit id="pure"><xbrli:measure>xbrli:pure</xbrli:measure></xbrli:unit>
</ix:resources></ix:header></div>"""


def read(body, encoding="utf-8"):
    return read_html(
        f"<html><head><title>Title</title></head><body>{body}</body></html>".encode(encoding), "a.htm"
    )


def rows(body):
    (grid,) = read(body).pages[0].grids
    return [row.cells for row in grid.rows]


def test_pages_come_from_css_breaks():
    layout = read(
        '<p>One <b>bo</b>ld<script>x()</script></p><hr style="page-break-after: always"/>'
        '<p style="PAGE-BREAK-BEFORE:always">Two<br>lines</p><div style="break-before:page">£3 – three</div>',
        "cp1252",
    )
    assert [page.text for page in layout.pages] == ["One bold", "Two\nlines", "£3 – three"]


def test_cells_keep_their_columns_signs_and_indents():
    top, years, sales = rows(
        '<table><tr><td rowspan="2"></td><td colspan="5">Year ended</td></tr>'
        '<tr><td colspan="3">2024</td><td colspan="2">2023</td></tr>'
        '<tr><td style="padding:2px 1pt 2px 12pt">Sales<sup>1</sup></td>'
        "<td>$</td><td>(1,577</td><td>)</td><td>4.5</td><td>%</td></tr></table>"
    )
    assert [cell[:3] for cell in top + years] == [("Year ended", 1, 6), ("2024", 1, 4), ("2023", 4, 6)]
    assert [cell[:4] for cell in sales] == [("Sales (1)", 0, 1, 12), ("$(1,577)", 1, 4, 0), ("4.5%", 4, 6, 0)]


def test_a_table_that_only_lays_out_text_is_no_grid():
    (page,) = read("<table><tr><td>•</td><td>Sales rose 5%.</td></tr></table>").pages
    assert (page.text, page.grids) == ("• Sales rose 5%.", [])


def test_inline_xbrl():
    number = (
        '<td><ix:nonFraction name="x:A" contextRef="{}" unitRef="{}" scale="{}" {}>{}</ix:nonFraction></td>'
    )
    cells = [
        ("y", "usd", 6, 'sign="-"', "1,577"),
        ("y", "pure", -2, "", "21.5"),
        ("absent", "usd", 0, "", "1"),
    ]
    tagged = "".join(number.format(*cell) for cell in cells)
    body = f"{HEADER}<table><tr><td>Head</td></tr><tr><td>Row</td>{tagged}</table>"
    period = Period(date(2024, 1, 1), date(2024, 12, 31))
    assert [cell.tag for cell in rows(body)[1][1:]] == [
        Tag("x:A", Decimal(-1577_000_000), "USD", 6, period, ("x:PumpsMember",)),
        Tag("x:A", Decimal("21.5"), "percent", 0, period, ("x:PumpsMember",)),
        None,
    ]
    assert read(body).declared == {"dei:DocumentType": "10-K"}
    assert read(body).pages[0].text == "Head\nRow 1,577 21.5 1"


def test_nothing_is_lost_to_unclosed_tags_or_a_second_document():
    assert (
        read("<font>" * 400 + "<p>First</p></body></html><html><p>Exhibit</p>").pages[0].text
        == "First\nExhibit"
    )


def test_text_without_breaks_is_cut_into_pages():
    pages = read(f"<p>{'Some words. ' * 50}</p>" * 30).pages
    assert len(pages) > 2
    assert sum(page.text.count("words") for page in pages) == 1500
