import json

from tieout.evals import search
from tieout.ingest.library import Library
from tieout.ingest.sample import SAMPLE


def test_a_hit_needs_the_right_page_of_the_right_document(tmp_path):
    with Library(tmp_path / "library") as library:
        library.add(SAMPLE)
        page = next(table.page for table in library.tables(SAMPLE.name) if table.statement == "balance")
        evidence = {
            "hit": [{"document": SAMPLE.name, "page": page}],
            "miss": [{"document": "another.pdf", "page": page}],
            "unanswerable": [],
        }
        questions = [
            {"id": name, "kind": "lookup", "question": "What were total assets?", "evidence": pages}
            for name, pages in evidence.items()
        ]
        (file := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, questions)))
        result = search.score(library, file)
    assert (result["questions"], result["gold_page_in_top_5"], result["missed"]) == (2, 0.5, ["miss"])
