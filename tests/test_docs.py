"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tieout.core.catalogue import Catalogue

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in blocks("usage.md", "python"):
        exec(example, {})
    assert "answered 43.008" in capsys.readouterr().out


def test_the_catalogue_example_loads(tmp_path):
    (own := tmp_path / "catalogue.toml").write_text(blocks("catalogue.md", "toml")[0])
    assert Catalogue(own).custom == {"quick_ratio", "owner_earnings", "advertising"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
