"""The baseline: what a user would assemble from pypdf, LangChain's splitter, MiniLM, FAISS and DistilBERT.

It runs as a program of its own, since torch must not share a process with Tieout's answering.
"""

import argparse
import json
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any

import faiss
import numpy as np
import torch
from langchain_text_splitters import RecursiveCharacterTextSplitter
from pypdf import PdfReader
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer

from ..core.evidence import Passage
from ..core.models.store import prepared

CHUNK, OVERLAP, CHUNKS_READ = 1000, 200, 4
BATCH, LONGEST_ANSWER = 32, 15
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def _load(repo: str, architecture: Any) -> tuple[Any, Any]:
    def keep(downloaded: Path, folder: Path) -> None:
        for file in _FILES:
            shutil.move(downloaded / file, folder)

    folder = prepared(f"plain-{repo.partition('/')[2]}", repo, _FILES, keep)
    return AutoTokenizer.from_pretrained(folder), architecture.from_pretrained(folder).eval()


class PlainStack:
    def __init__(self) -> None:
        self._tokenizer, self._encoder = _load("sentence-transformers/all-MiniLM-L6-v2", AutoModel)
        self._reader_tokenizer, self._reader = _load(
            "distilbert/distilbert-base-cased-distilled-squad", AutoModelForQuestionAnswering
        )
        self._splitter = RecursiveCharacterTextSplitter(chunk_size=CHUNK, chunk_overlap=OVERLAP)
        self._index: Any = faiss.IndexFlatIP(self._encoder.config.hidden_size)
        self._chunks: list[Passage] = []

    def add(self, file: Path) -> int:
        """Index a PDF, and give its number of pages."""
        pages = PdfReader(file).pages
        chunks = [
            Passage(file.name, number, text)
            for number, page in enumerate(pages, 1)
            for text in self._splitter.split_text(page.extract_text())
        ]
        # Batches of like length, as sentence-transformers makes them.
        chunks.sort(key=lambda chunk: len(chunk.text))
        for start in range(0, len(chunks), BATCH):
            self._index.add(self._embed([chunk.text for chunk in chunks[start : start + BATCH]]))
        self._chunks += chunks
        return len(pages)

    def answer(self, question: str) -> Passage | None:
        """The likeliest span in the nearest chunks."""
        _, [nearest] = self._index.search(self._embed([question]), CHUNKS_READ)
        spans = [self._read(question, self._chunks[number]) for number in nearest if number >= 0]
        return max(spans, key=lambda span: span.score, default=None)

    @torch.inference_mode()
    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        tokens = self._tokenizer(texts, padding=True, truncation=True, max_length=256, return_tensors="pt")
        summed = (self._encoder(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(summed).numpy()

    @torch.inference_mode()
    def _read(self, question: str, chunk: Passage) -> Passage:
        tokens = self._reader_tokenizer(
            question, chunk.text, truncation=True, max_length=512, return_tensors="pt"
        )
        logits = self._reader(input_ids=tokens["input_ids"])
        in_chunk = torch.tensor([part == 1 for part in tokens.sequence_ids()])
        starts, ends = (
            each[0].softmax(dim=0) * in_chunk for each in (logits.start_logits, logits.end_logits)
        )
        chances = torch.outer(starts, ends).triu().tril(LONGEST_ANSWER - 1)
        first, last = divmod(int(chances.argmax()), len(starts))
        text = chunk.text[tokens.token_to_chars(first).start : tokens.token_to_chars(last).end]
        return chunk._replace(text=text, score=float(chances.max()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Index PDFs with the plain stack and answer one question.")
    parser.add_argument("question")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    stack = PlainStack()
    started = time.perf_counter()
    pages = sum(map(stack.add, options.files))
    indexed = time.perf_counter()
    answer = stack.answer(options.question)
    warm = median(repeat(lambda: stack.answer(options.question), number=1, repeat=5))
    times = {"index_seconds": indexed - started, "answer_seconds": warm}
    print(json.dumps({"pages": pages, **times, "answer": answer and answer._asdict()}))


if __name__ == "__main__":
    main()
