"""How often search puts a page that holds the answer among the first five distinct pages."""

import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from ..core.errors import InputError
from ..ingest.library import Library
from ..tools.linker import Linker
from ..tools.retriever import Retriever

SUITES = ("financebench", "analyst")
"""A FinanceBench question is scoped to its document; an analyst question is asked of the whole library."""

PAGES = 5
PASSAGES = 30


def run(data: Path, library: Library | None = None) -> dict[str, Any]:
    """The filings are added to `library`, or to a temporary one."""
    if library is None:
        with TemporaryDirectory() as folder, Library(folder) as temporary:
            return run(data, temporary)
    if failures := library.add(data / "filings").failures:
        raise InputError(failures[0].message)
    return {suite: score(library, data / "questions" / f"{suite}.jsonl") for suite in SUITES}


def score(library: Library, file: Path) -> dict[str, Any]:
    linker = Linker(library)
    retriever = Retriever(library, linker)
    questions = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    ranks, seconds, by_kind = {}, [], defaultdict(list)
    for question in (each for each in questions if each.get("evidence")):
        started = time.process_time()
        link = linker.link(question["question"], question.get("history", ()), question.get("documents"))
        passages = retriever.find(link, PASSAGES)
        seconds.append(time.process_time() - started)
        gold = {(evidence["document"], evidence["page"]) for evidence in question["evidence"]}
        pages = list(dict.fromkeys((passage.document, passage.page) for passage in passages))[:PAGES]
        ranks[question["id"]] = next((rank for rank, page in enumerate(pages, 1) if page in gold), None)
        by_kind[question["kind"]].append(ranks[question["id"]] is not None)
    return {
        "questions": len(ranks),
        "gold_page_in_top_5": mean(rank is not None for rank in ranks.values()),
        "gold_page_first": mean(rank == 1 for rank in ranks.values()),
        "by_kind": {kind: mean(hits) for kind, hits in by_kind.items()},
        "median_cpu_seconds": median(seconds),
        "missed": [name for name, rank in ranks.items() if rank is None],
    }
