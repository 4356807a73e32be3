from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core import formulas
from tieout.core.catalogue import Catalogue
from tieout.core.errors import InputError
from tieout.core.formulas import Binary, Number, Term
from tieout.core.units import dimension, dimension_of

CATALOGUE = Catalogue()
FORMULAS = st.recursive(
    st.sampled_from([Term("revenue"), Term("capex"), Number(Decimal(365))]),
    lambda inner: st.builds(Binary, st.sampled_from("+-*/"), inner, inner),
    max_leaves=8,
)


def test_there_are_at_least_sixty_metrics():
    assert sum(not entry.is_line_item for entry in CATALOGUE.values()) >= 60


def test_every_formula_comes_to_its_entrys_unit():
    for entry in CATALOGUE.values():
        for text in filter(None, [entry.formula, entry.what_if]):
            assert dimension(formulas.parse(text), CATALOGUE) == dimension_of(entry.unit), entry.key


@given(FORMULAS)
def test_a_written_formula_reads_back(formula):
    assert formulas.parse(formulas.write(formula, lambda term: term.key).replace("×", "*")) == formula


def test_a_firm_can_add_and_override(tmp_path):
    own = tmp_path / "catalogue.toml"
    text = '[quick_ratio]\r\nformula = "cash / current_liabilities"\r\n[burn]\r\nformula = "capex * 2"\r\n'
    own.write_text(text, encoding="utf-8-sig")
    catalogue = Catalogue(own)
    assert [each.key for each in catalogue.ingredients("quick_ratio")] == [
        "quick_ratio",
        "cash",
        "current_liabilities",
    ]
    assert (catalogue["quick_ratio"].unit, catalogue["burn"].name) == ("ratio", "burn")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[a]\nformula = "b"\n[b]\nformula = "a"', "in a circle"),
        ('[a]\nformula = "revenu / 2"', "'revenu', which is not in the catalogue"),
        ('[a]\nformula = "revenue /"', "cannot be read"),
        ('[a]\nformla = "revenue"', "no field 'formla'"),
        ('[a]\nformula = "revenue"\nunit = "%"', "must be one of"),
        ('[a]\nformula = "revenue"\nsynonyms = "x"', "must be a list"),
        ('[a]\nname = "A"', "needs a formula"),
        ("[a", "cannot be read as UTF-8 TOML"),
    ],
)
def test_a_mistake_in_a_firms_file_is_named(tmp_path, text, cause):
    (own := tmp_path / "catalogue.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        Catalogue(own)
