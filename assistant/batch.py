"""Files of questions, one JSON object a line."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.errors import InputError, ModelError, TieoutError
from .answer import Answer, refusal
from .assistant import Assistant


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text. Save it as UTF-8, with one JSON object a line."
        ) from None


def ask_all(assistant: Assistant, path: Path) -> Iterator[tuple[dict[str, Any], Answer, dict[str, Any]]]:
    """Each line, its answer, and the record to print. A line that cannot be asked is refused with `error`."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        started, asked, failure = time.perf_counter(), {}, {}
        try:
            asked = _object(line)
            question, history, documents = _fields(asked)
            answer = assistant.ask(question, documents=documents, history=history)
        except ModelError:
            raise
        except TieoutError as error:
            message = f"{path.name}, line {number}: {error}"
            answer, failure = refusal(message), {"error": message}
        seconds = round(time.perf_counter() - started, 3)
        yield (
            asked,
            answer,
            {"id": asked.get("id", number), **answer.to_dict(), "seconds": seconds, **failure},
        )


def _object(line: str) -> dict[str, Any]:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        raise InputError('This is not a JSON object. Write each line like {"id": 1, "question": "..."}.')
    return asked


def _fields(asked: dict[str, Any]) -> tuple[str, Any, Any]:
    if not isinstance(asked.get("question"), str):
        raise InputError(f'There is no "question" text. The line has: {", ".join(asked) or "nothing"}.')
    history, documents = (asked.get(name) or [] for name in ("history", "documents"))
    for given in (history, documents):
        if not isinstance(given, str | list) or not all(isinstance(each, str) for each in given):
            raise InputError('"history" and "documents" must be lists of text.')
    return asked["question"], history, documents
