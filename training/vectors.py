"""The recipe for the static word vectors behind the FAISS first stage.

    python -m training.vectors ../shared/data

Each word starts as all-MiniLM-L6-v2's vector for it (Apache-2.0). The table is then trained so that sums of
words keep MiniLM's vectors for whole sentences, and so that a question or a sentence finds its own passage.
The text is the training splits of FinQA (Chen et al. 2021, MIT) and TAT-QA (Zhu et al. 2021, CC BY 4.0; its
questions CC BY-SA 4.0). Their development splits measure the result.
"""

import argparse
import gzip
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from tieout.core.models import encoder
from tieout.ingest.library.vectors import WEIGHTS, StaticVectors, words

WIDTH = 192
VOCABULARY = 26_000
TAUGHT_SENTENCES = 12_000
STEPS, BATCH = 1500, 256
LEARNING_RATE, TEMPERATURE, TEACHER_WEIGHT = 0.01, 0.07, 8.0
PASSAGE_LENGTH = 900


class Corpus(NamedTuple):
    passages: list[list[str]]
    """Each as its sentences or table rows."""
    questions: list[tuple[str, int]]
    """Each with the number of the passage that answers it."""


def read_corpus(finqa: Path, tatqa: Path) -> Corpus:
    numbers: dict[tuple[str, ...], int] = {}
    questions = []
    for lines, asked in chain(_finqa_pages(finqa), _tatqa_pages(tatqa)):
        page = [(numbers.setdefault(part, len(numbers)), set(" ".join(part).split())) for part in _cut(lines)]
        for question, evidence in asked:
            wanted = set(f"{question} {evidence}".split())
            questions.append((question, max(page, key=lambda passage: len(passage[1] & wanted))[0]))
    return Corpus([list(passage) for passage in numbers], questions)


def _records(file: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _finqa_pages(file: Path) -> Iterator[tuple[list[str], list[tuple[str, str]]]]:
    for record in _records(file):
        asked = record["qa"]
        evidence = asked.get("gold_inds") or asked.get("gold_inds_derived") or {}
        lines = [*record["pre_text"], *map(" ".join, record["table"]), *record["post_text"]]
        yield lines, [(asked["question"], " ".join(evidence.values()))]


def _tatqa_pages(file: Path) -> Iterator[tuple[list[str], list[tuple[str, str]]]]:
    for record in _records(file):
        sentences = [part for paragraph in record["paragraphs"] for part in paragraph["text"].split(". ")]
        lines = [*map(" ".join, record["table"]["table"]), *sentences]
        yield lines, [(asked["question"], str(asked["answer"])) for asked in record["questions"]]


def _cut(lines: Sequence[str]) -> Iterator[tuple[str, ...]]:
    passage: list[str] = []
    for line in lines:
        if passage and sum(map(len, passage)) + len(line) > PASSAGE_LENGTH:
            yield tuple(passage)
            passage = []
        passage.append(line)
    yield tuple(passage)


def choose_words(counts: Counter[bytes]) -> list[bytes]:
    """The words of filings, then MiniLM's own whole words, which cover how people ask about them."""
    from huggingface_hub import hf_hub_download

    general = (
        Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "vocab.txt")).read_bytes().split()
    )
    financial = [word for word, count in counts.most_common() if count >= 2]
    return [word for word in dict.fromkeys(financial + general) if word.isalpha() and len(word) > 1][
        :VOCABULARY
    ]


def teach(texts: Sequence[str], cache: Path | None) -> np.ndarray:
    if cache and cache.exists():
        return np.load(cache)
    vectors = encoder().encode(texts)
    if cache:
        np.save(cache, vectors)
    return vectors


def reduce(word_vectors: np.ndarray, sentence_vectors: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    """Both in the directions along which financial sentences differ most."""
    centred = sentence_vectors - sentence_vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -WIDTH:]
    reduced = [(vectors - vectors.mean(axis=0)) @ axes for vectors in (word_vectors, sentence_vectors)]
    first, second = (functional.normalize(torch.from_numpy(vectors)) for vectors in reduced)
    return first, second


class Student:
    def __init__(self, vocabulary: Sequence[bytes], start: torch.Tensor) -> None:
        self.rows = {word: row for row, word in enumerate(vocabulary)}
        self.table = torch.nn.Parameter(start.clone())

    def bag(self, text: str) -> list[int]:
        return sorted({self.rows[word] for word in words(text) if word in self.rows})

    def __call__(self, bags: Sequence[list[int]]) -> torch.Tensor:
        offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        rows = torch.from_numpy(np.fromiter(chain.from_iterable(bags), np.int64))
        return functional.normalize(functional.embedding_bag(rows, self.table, offsets, mode="sum"))


def train(student: Student, corpus: Corpus, sentences: Sequence[str], targets: torch.Tensor) -> None:
    passages = [[student.bag(line) for line in passage] for passage in corpus.passages]
    questions = [
        (student.bag(text), sorted({*chain(*passages[number])})) for text, number in corpus.questions
    ]
    taught = [student.bag(sentence) for sentence in sentences]
    long_passages = [passage for passage in passages if len(passage) > 2]
    optimizer = torch.optim.AdamW([student.table], LEARNING_RATE, eps=1e-5, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, STEPS)
    for _ in range(STEPS):
        pairs = random.sample(questions, BATCH // 2)
        pairs += map(_cloze, random.sample(long_passages, BATCH // 2))
        chosen = random.sample(range(len(taught)), BATCH)
        bags = [pair[0] for pair in pairs] + [pair[1] for pair in pairs] + [taught[n] for n in chosen]
        asked, found, imitated = student(bags).split(BATCH)
        retrieval = functional.cross_entropy(asked @ found.T / TEMPERATURE, torch.arange(BATCH))
        imitation = 1 - (imitated * targets[chosen]).sum(dim=1).mean()
        optimizer.zero_grad()
        (retrieval + TEACHER_WEIGHT * imitation).backward()
        optimizer.step()
        schedule.step()


def _cloze(passage: list[list[int]]) -> tuple[list[int], list[int]]:
    """A few words of one line, and its passage: half the time without the line, so meaning must serve."""
    number = random.randrange(len(passage))
    line = passage[number]
    rest = passage if random.random() < 0.5 else passage[:number] + passage[number + 1 :]
    return random.sample(line, min(len(line), 10)), sorted({*chain(*rest)})


def save(student: Student, file: Path) -> None:
    table = student.table.detach().numpy()
    peaks = np.abs(table).max(axis=1)
    np.savez_compressed(
        file,
        words=np.frombuffer(b"\n".join(student.rows), np.uint8),
        directions=np.round(127 * table / peaks[:, None]).astype(np.int8),
        lengths=np.ceil(255 * peaks / peaks.max()).astype(np.uint8),
    )


def recall(file: Path, corpus: Corpus) -> float:
    """The share of questions with their passage among the nearest five of all in the corpus."""
    vectors = StaticVectors(file)
    questions, answers = zip(*corpus.questions, strict=True)
    scores = vectors.encode(questions) @ vectors.encode(map(" ".join, corpus.passages)).T
    return float((np.argsort(-scores)[:, :5] == np.array(answers)[:, None]).any(axis=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the static word vectors.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--cache", type=Path, help="a .npy file that keeps MiniLM's vectors between runs")
    options = parser.parse_args()
    random.seed(0)
    corpus = read_corpus(options.data / "finqa/train.jsonl.gz", options.data / "tatqa/train.partial.jsonl.gz")
    held_out = read_corpus(options.data / "finqa/dev.jsonl.gz", options.data / "tatqa/dev.jsonl.gz")

    lines = list(dict.fromkeys(chain(*corpus.passages)))
    counts = Counter(word for line in lines for word in dict.fromkeys(words(line)))
    vocabulary = choose_words(counts)
    prose = [line for line in lines if 6 <= len(words(line)) <= 45]
    sentences = random.sample(prose, TAUGHT_SENTENCES) + [text for text, _ in corpus.questions[::3]]
    taught = teach([*map(bytes.decode, vocabulary), *sentences], options.cache)
    directions, targets = reduce(taught[: len(vocabulary)], taught[len(vocabulary) :])
    # Smooth inverse frequency (Arora et al. 2017): common words start short.
    shares = torch.tensor([counts[word] for word in vocabulary]) / counts.total()
    lengths = 1 / (1 + 500 * shares)

    student = Student(vocabulary, directions * lengths[:, None])
    save(student, options.output)
    print(f"Recall at 5 before training: {recall(options.output, held_out):.3f}")
    train(student, corpus, sentences, targets)
    save(student, options.output)
    print(f"Recall at 5 after training: {recall(options.output, held_out):.3f}")


if __name__ == "__main__":
    main()
