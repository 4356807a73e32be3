"""Everything Tieout does, as one class. The command line is a thin view of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..core.errors import InputError
from ..core.evidence import Document, Fact, Passage
from ..ingest.library import AddReport, Library
from ..ingest.library.register import storable
from ..ingest.library.report import Progress
from ..tools.calculator import calculate
from .answer import Answer, Step
from .exports.files import checked_suffix, write_file

if TYPE_CHECKING:
    import pandas as pd
    from langchain_core.language_models import BaseChatModel

    from .controller import Controller
    from .exports.entries import Results
    from .notebook import RichGrid, RichTieout
    from .review import Review
    from .saved import Conversations, QuestionLists
    from .toolbox import Toolbox

Paths = Iterable[Path | str] | Path | str
Names = Sequence[str] | str


class Assistant:
    """Models and their libraries load when first needed, so making one is quick."""

    def __init__(
        self,
        library: Path | str | None = None,
        llm: "str | BaseChatModel | None" = None,
        replans: bool = True,
        reviews: bool = True,
    ) -> None:
        """`library` is a folder; by default TIEOUT_LIBRARY, or else one in the user's data directory.

        Without `reviews`, as in an eval, no answer is queued and no decision on one is applied.
        """
        self.library = Library(library)
        self._llm, self._replans, self._reviews = llm, replans, reviews

    @cached_property
    def tools(self) -> "Toolbox":
        from .toolbox import Toolbox

        return Toolbox(self.library)

    @cached_property
    def _controller(self) -> "Controller":
        from .controller import Controller
        from .planner import Planner

        return Controller(self.tools, Planner(self._llm), self._replans)

    @cached_property
    def review(self) -> "Review":
        from .review import Review

        return Review(self.library, lambda: self.tools.linker)

    @cached_property
    def conversations(self) -> "Conversations":
        from .saved import Conversations

        return Conversations(self.library, self.review)

    @cached_property
    def question_lists(self) -> "QuestionLists":
        from .saved import QuestionLists

        return QuestionLists(self.library, self.ask)

    def add(self, paths: Paths, progress: Progress | None = None, **overrides: Any) -> AddReport:
        """Add files and folders. Overrides are `company`, `ticker`, `form`, `filed_on` and `period_end`."""
        given = {name: value for name, value in overrides.items() if value is not None}
        return self.library.add(paths, overrides=given, progress=progress)

    def remove(self, names: Names) -> list[Document]:
        return self.library.remove(names)

    def ask(
        self,
        question: str,
        files: Paths = (),
        *,
        documents: Names = (),
        history: Names = (),
        on_step: Callable[[Step], None] = lambda _: None,
    ) -> Answer:
        """`files` are added and asked of, along with any `documents`. `history` is the earlier questions."""
        if not question.strip():
            raise InputError("The question is empty.")
        scope = _each(documents)
        if files:
            report = self.add(files)
            if report.failures:
                raise InputError(" ".join(failure.message for failure in report.failures))
            scope += [document.name for document in report.documents]
        return self.review.received(self._answer(question, _each(history), scope, on_step), self._reviews)

    def _answer(
        self, question: str, history: Sequence[str], scope: Sequence[str], on_step: Callable[[Step], None]
    ) -> Answer:
        from ..tools.linker.linker import MAX_TURNS

        question, earlier = storable(question), tuple(map(storable, history[-MAX_TURNS:]))
        answer = self._controller.answer(self.tools.linker.link(question, earlier, scope), on_step)
        return replace(answer, question=question, history=earlier, documents=tuple(scope))

    def check(
        self,
        draft: Path | str,
        *,
        question: str | None = None,
        documents: Names = (),
        figures_only: bool = False,
    ) -> "RichTieout":
        """Tie out each claim of a file (a Path) or of text. With `question`, the text is an answer to it."""
        from .checking import check
        from .notebook import RichTieout

        scope = _each(documents)
        own = self._answer(question, (), scope, lambda _: None) if question else None
        return RichTieout(
            **vars(
                check(
                    self.tools, draft, question=question, documents=scope, own=own, figures_only=figures_only
                )
            )
        )

    def search(self, query: str, documents: Names = (), k: int = 5) -> list[Passage]:
        return self.tools.retriever.search(query, _each(documents), k)

    def facts(self, name: str) -> Sequence[Fact]:
        return self.library.facts(name)

    def grid(
        self, companies: Names = (), metrics: Names = (), periods: Names = (), statement: str | None = None
    ) -> "RichGrid":
        """Companies by metrics by periods, or by the rows of a `statement` or note table, all cited."""
        from .notebook import RichGrid
        from .tabulating import tabulate

        grid = tabulate(self.tools, _each(companies), _each(metrics), _each(periods), statement)
        return RichGrid(**vars(grid))

    def table(
        self, companies: Names = (), metrics: Names = (), periods: Names = (), statement: str | None = None
    ) -> "pd.DataFrame":
        """`grid` as a DataFrame, whose `attrs` hold the cited cells and any warnings."""
        return self.grid(companies, metrics, periods, statement).to_frame()

    def export(self, results: "Results", path: Path | str) -> Path:
        """Write answers or a grid to a `.xlsx` or `.pdf` file."""
        write = self.workbook if checked_suffix(path) == ".xlsx" else self.evidence_pdf
        return write_file(path, write(results))

    def workbook(self, results: "Results") -> bytes:
        from .exports.entries import gathered
        from .exports.workbook import workbook

        return workbook(gathered(results, self.review))

    def evidence_pdf(self, results: "Results") -> bytes:
        from .exports.entries import gathered
        from .exports.evidence import evidence_pdf

        return evidence_pdf(gathered(results, self.review), self.library)

    @staticmethod
    def calc(program: str) -> Decimal | bool:
        return calculate(program)

    def close(self) -> None:
        self.library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Last, because below this line `list` would mean the method.
    def list(self) -> Sequence[Document]:
        return self.library.documents()


def _each(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names or ()]
