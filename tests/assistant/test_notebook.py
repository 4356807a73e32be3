import json
from dataclasses import replace
from pathlib import Path

import lxml.html
import nbformat
import pytest
from nbclient import NotebookClient

from tieout.assistant.agent_tools import TieoutRetriever, langchain_tools
from tieout.assistant.notebook import answers_frame

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "tour.ipynb"
HOSTILE = r"""$5 to $6 \(x\) <script>alert(1)</script> "><img src=x> **bold**"""


def test_text_stays_text_in_every_view(desk):
    answer = desk.ask("What was Harborlight's gross margin in 2024?")
    fact = answer.operands[0]._replace(label=HOSTILE, quote=HOSTILE)
    grid = desk.grid("Harborlight", "revenue", "2024")
    checked = desk.check("Harborlight's net sales were $4,820 million in 2024.")
    views = [
        replace(answer, text=HOSTILE, operands=(fact,), citations=(fact.citation._replace(page=1),)),
        replace(grid, cells=[grid.cells[0]._replace(metric=HOSTILE, text=HOSTILE)], warnings=[HOSTILE]),
        replace(checked, findings=(checked.findings[0]._replace(text=HOSTILE),)),
    ]
    for view in views:
        page = lxml.html.fromstring(view._repr_html_())
        assert HOSTILE in page.text_content()
        assert not page.xpath("//script | //img")
        assert all(len(text) == 1 for text in page.itertext() if "$" in text or "\\" in text)

    assert answer.to_frame()[["label", "value"]].values.tolist() == [
        ["Gross profit", 2073e6],
        ["Net sales", 4820e6],
    ]
    assert answers_frame([answer]).value[0] == pytest.approx(43.0083, 1e-5)
    assert checked.to_frame().status.tolist() == ["supported"]


def test_each_tool_serves_a_langchain_agent(desk):
    tools = {tool.name.removeprefix("tieout_"): tool for tool in langchain_tools(desk)}

    def call(name, **arguments):
        return json.loads(tools.pop(name).invoke(arguments))

    assert set(tools["search"].args) == {"query", "documents", "k"}
    assert "Division by zero" in tools["calculate"].invoke({"program": "divide(1, 0)"})
    assert call("calculate", program="divide(1, 4)") == {"value": 0.25}
    assert call("ask", question="Harborlight's revenue in 2024?")["value"] == 4_820_000_000
    assert len(call("documents")) == 4
    assert call("link", text="HBLT capex")["measures"] == ["capex"]
    assert "supplier" in call("search", query="Harborlight single supplier", k=1)[0]["text"]
    assert (
        call("figures", metrics=["FCF"], companies=["HBLT"], periods=["2024"])["cells"][0]["value"] == 504e6
    )
    assert call("read", question="Who is Harborlight's auditor?")["citations"]
    assert call("reason", question="What was the change in Harborlight's goodwill from 2023 to 2024?")[
        "program"
    ]
    assert (
        call("check", text="Harborlight's net sales were $9,000 million in 2024.")[0]["status"]
        == "contradicted"
    )
    assert not tools

    [found] = TieoutRetriever(assistant=desk, k=1).invoke("Harborlight single supplier")
    assert found.page_content in desk.library.page_text(found.metadata["source"], found.metadata["page"])


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = json.dumps([cell.get("outputs") for cell in notebook.cells])
    assert all(text in shown for text in ("43.01%", "contradicted", "Corrected by", "mathjax_ignore"))
    assert {path.name for path in tmp_path.iterdir()} == {"margins.xlsx", "margins.pdf"}


@pytest.mark.parametrize(("page", "printed"), [("review.md", "41.46"), ("notebooks.md", "264000000")])
def test_the_manuals_example_runs(page, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (EXAMPLE.parents[1] / "docs" / page).read_text("utf-8")
    exec(text.partition("```python")[2].partition("```")[0], {})
    assert printed in capsys.readouterr().out
