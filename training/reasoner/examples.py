"""The training examples: three data sets in one form, with reworded and unanswerable questions added."""

import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from tieout.core import dsl
from tieout.core.errors import ProgramError
from tieout.evals.reasoning_data import Record, finqa_page, gold_lines, read_records, repair, tatqa_page
from tieout.tools.reasoner.features import Description, describe
from tieout.tools.reasoner.page import Kind, Page
from tieout.tools.reasoner.problem import Problem, Turn
from tieout.tools.reasoner.shapes import SCALE_NAMES, Act, Shape
from tieout.tools.reasoner.solver import NUMERIC
from tieout.tools.reasoner.wording import stems

from .derivations import Derivation, derive
from .search import scale_of, search

MIN_SHAPE_COUNT = 3
NO_ANSWER = Derivation(Shape(Act.NONE, 0), ())
_SYNONYMS = tomllib.loads(Path(__file__).with_name("synonyms.toml").read_text(encoding="utf-8"))["groups"]


@dataclass
class Example:
    source: str
    group: str
    """Examples of one group share a report, so they stay on one side of any split."""
    problem: Problem
    description: Description
    derivations: list[Derivation]
    scale: int = -1
    """The index of the answer's scale, where the data set gives one."""

    @property
    def is_numeric(self) -> bool:
        return any(each.shape.act in NUMERIC for each in self.derivations)


def finqa(path: Path) -> Iterator[Example]:
    pages: dict[str, Page] = {}
    for record in read_records(path, "qa"):
        content = repr([record["pre_text"], record["table"]])
        page = pages[content] = pages.get(content) or finqa_page(record)
        asked = record["qa"]
        problem = Problem.pose(repair(asked["question"]), page)
        gold = gold_lines(asked["gold_inds"] or asked["gold_inds_derived"] or (), page)
        found = derive(asked["program"], problem, gold or None) if asked["program"] else []
        yield Example("finqa", _report(record), problem, describe(problem), found)


def convfinqa(path: Path) -> Iterator[Example]:
    for record in read_records(path, "annotation"):
        page, turns = finqa_page(record), record["annotation"]
        history: list[Turn] = []
        for question, program in zip(turns["dialogue_break"], turns["turn_program"], strict=False):
            problem = Problem.pose(repair(question), page, history)
            yield Example("convfinqa", _report(record), problem, describe(problem), derive(program, problem))
            history.append((repair(question), _result(program)))


def tatqa(path: Path) -> Iterator[Example]:
    for record in read_records(path, "questions"):
        page = tatqa_page(record)
        for asked in record["questions"]:
            answer = asked["answer"] if isinstance(asked["answer"], list) else [asked["answer"]]
            if answer:
                asked = asked | {"answer": [str(each) for each in answer]}
                problem = Problem.pose(asked["question"], page)
                description = describe(problem)
                found = search(asked, problem, description)
                scale = SCALE_NAMES.index(scale_of(asked))
                yield Example("tatqa", asked.get("doc_name", ""), problem, description, found, scale)


def common_shapes(examples: list[Example]) -> list[Shape]:
    """Shapes that enough examples need. One with several derivations votes for its commonest shape."""
    seen = Counter(shape for example in examples for shape in {each.shape for each in example.derivations})
    votes = Counter(
        max((each.shape for each in example.derivations), key=seen.__getitem__)
        for example in examples
        if example.derivations
    )
    return [NO_ANSWER.shape] + [
        shape for shape, count in votes.most_common() if count >= MIN_SHAPE_COUNT and shape != NO_ANSWER.shape
    ]


def reworded(examples: list[Example], chance: random.Random) -> Iterator[Example]:
    """A copy of each question that has a phrase with a synonym."""
    for example in examples:
        question = _reword(example.problem.question, chance)
        if example.derivations and question != example.problem.question:
            problem = Problem.pose(question, example.problem.page)
            if len(problem.items) == len(example.problem.items):
                yield replace(example, source="reworded", problem=problem, description=describe(problem))


def _reword(question: str, chance: random.Random) -> str:
    swaps = [
        (phrase, group)
        for group in _SYNONYMS
        for phrase in group
        if phrase in question.lower() and re.search(rf"(?i)\b{phrase}\b", question)
    ]
    if not swaps:
        return question
    phrase, group = chance.choice(swaps)
    return re.sub(rf"(?i)\b{phrase}\b", chance.choice(group), question, count=1)


def unanswerable(examples: list[Example], count: int, chance: random.Random) -> Iterator[Example]:
    """Questions put to the likeliest other page of their report, or to their own without a needed line."""
    pages: dict[str, dict[int, Page]] = defaultdict(dict)
    for example in examples:
        pages[example.group][id(example.problem.page)] = example.problem.page
    usable = [example for example in examples if example.derivations and not example.problem.earlier]
    for example in chance.sample(usable, min(count, len(usable))):
        others = [page for page in pages[example.group].values() if _lacks_operands(page, example)]
        asked = set(stems(example.problem.question))
        if others and chance.random() < 0.55:
            page = max(
                others, key=lambda page: len(asked & {w for line in page.lines for w in stems(line.text)})
            )
        else:
            page = _without_operand(example, chance)
        if page.items:
            problem = Problem.pose(example.problem.question, page)
            yield Example("none", example.group, problem, describe(problem), [NO_ANSWER])


def _lacks_operands(page: Page, example: Example) -> bool:
    needed = {example.problem.items[index].number for index in example.derivations[0].items} - {None}
    return page is not example.problem.page and not (
        needed and needed <= {item.number for item in page.items}
    )


def _without_operand(example: Example, chance: random.Random) -> Page:
    """Every line that prints one of the operands is left out."""
    page = example.problem.page
    operand = example.problem.items[chance.choice(example.derivations[0].items)]
    if operand.kind == Kind.ASKED:
        return Page()
    dropped = {operand.line} | {
        item.line for item in page.items if operand.number and item.number == operand.number
    }
    kept = {line: place for place, line in enumerate(sorted(set(range(len(page.lines))) - dropped))}
    items = [replace(item, line=kept[item.line]) for item in page.items if item.line in kept]
    return Page([page.lines[line] for line in kept], items, page.captions)


def _report(record: Record) -> str:
    return (record["filename"] or "").rpartition("/")[0]


def _result(program: str) -> Decimal | None:
    try:
        result = dsl.run(program if "(" in program else f"add({program}, 0)")
    except ProgramError:
        return None
    return None if isinstance(result, bool) else result
