import json

import pytest

from tieout.core.errors import InputError
from tieout.evals import identity, tables
from tieout.ingest.sample import SAMPLE


def filing(years):
    """Sixty tagged numbers under the headings 2024 and 2023, in rows that repeat one another."""
    contexts = "".join(
        f'<xbrli:context id="c{year}"><xbrli:startDate>{year}-01-01</xbrli:startDate>'
        f"<xbrli:endDate>{year}-12-31</xbrli:endDate></xbrli:context>"
        for year in years
    )
    unit = '<xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
    cells = "".join(
        f'<td>$<ix:nonFraction name="x:A" contextRef="c{year}" unitRef="u" scale="6">75</ix:nonFraction></td>'
        for year in years
    )
    return (
        f"<ix:header><ix:resources>{contexts}{unit}</ix:resources></ix:header><p>(In millions)</p>"
        "<table><tr><td>Year ended December 31,</td><td>2024</td><td>2023</td></tr>"
        f"{f'<tr><td>Sales</td>{cells}</tr>' * 30}</table>"
    )


@pytest.mark.parametrize(("years", "accuracy"), [((2024, 2023), 1), ((2024, 2022), 0.5), ((2023, 2024), 0)])
def test_each_number_is_held_against_its_own_cell(tmp_path, years, accuracy):
    (tmp_path / "a.html").write_text(filing(years))
    result = tables.run(tmp_path, misses=True)["html"]
    assert (result["accuracy"], result["numbers"]) == (accuracy, 60)
    assert len(result["misses"]) == 60 * (1 - accuracy)


def test_a_folder_with_no_tagged_filing_is_named(tmp_path):
    with pytest.raises(InputError, match="no filing with inline XBRL"):
        tables.run(tmp_path)


def test_identity_lists_its_misses(tmp_path):
    line = {"file": SAMPLE.name, "company": "harborlight instruments inc", "form": "10-K", "ticker": "XYZ"}
    (tmp_path / "key.jsonl").write_text(json.dumps(line))
    result = identity.run(SAMPLE.parent, tmp_path / "key.jsonl")
    assert result["company_form_and_period_right"] == 1
    assert [(miss["field"], miss["found"]) for miss in result["misses"]] == [("ticker", "HBLT")]
