"""One tab's conversation, and the questions that it is waiting on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...assistant import Answer, Assistant
from ...ingest.library import AddReport
from .desk import Desk
from .jobs import Job, Report
from .widgets.answers import first_evidence
from .widgets.source import Source
from .widgets.uploads import add_uploads

TURNS_DRAWN, MOST_TURNS_DRAWN = 4, 10


class Pending(NamedTuple):
    question: str
    job: Job[Answer | None]
    upload: Job[AddReport] | None


@dataclass
class Chat:
    conversation: int | None = None
    """None until the first question is asked."""
    turns_drawn: int = TURNS_DRAWN
    pending: list[Pending] = field(default_factory=list)
    source: Source = field(default_factory=Source)
    to_export: Sequence[Answer] = ()

    def switch(self, conversation: int | None) -> None:
        """Questions under way finish on their own, into the conversation that they were asked in."""
        self.conversation, self.turns_drawn, self.pending, self.source = (
            conversation,
            TURNS_DRAWN,
            [],
            Source(),
        )

    def draw_more(self) -> None:
        self.turns_drawn += MOST_TURNS_DRAWN

    def receive(self, answer: Answer) -> None:
        """Dropping the oldest turn makes the browser redraw the rest, so that is done only now and then."""
        self.turns_drawn = self.turns_drawn + 1 if self.turns_drawn < MOST_TURNS_DRAWN else TURNS_DRAWN
        self.source.open(first_evidence(answer))

    def export(self, answers: Sequence[Answer]) -> None:
        self.to_export = answers

    def ask(
        self,
        desk: Desk,
        question: str,
        documents: Sequence[str],
        files: Sequence[UploadedFile] = (),
        history: Sequence[str] | None = None,
    ) -> None:
        """Starts at once. Uploaded `files` are added and asked of, and with no question are only added."""
        assistant, before = desk.assistant, self.pending[-1].job if self.pending else None
        if question.strip() and self.conversation is None:
            self.conversation = assistant.conversations.start(question, desk.login)
        upload = Job(partial(add_uploads, assistant, files)) if files else None
        # A question about a new file should not take its company and period from the one before.
        history = () if files else history
        asking = _Asking(assistant, self.conversation, question, documents, history, upload, before)
        self.pending.append(Pending(question, Job(asking.run), upload))


class _Asking(NamedTuple):
    assistant: Assistant
    conversation: int | None
    question: str
    documents: Sequence[str]
    history: Sequence[str] | None
    """None for the conversation so far."""
    upload: Job[AddReport] | None
    before: Job[Answer | None] | None
    """The question before this one, which a follow-up has to wait for."""

    def run(self, report: Report) -> Answer | None:
        added = self.upload.result() if self.upload else AddReport([], [])
        if self.before:
            self.before.wait()
        # Without the file that it is about, the question would be answered from some other one.
        if self.conversation is None or not self.question.strip() or added.failures:
            return None
        saved = self.assistant.conversations
        answer = self.assistant.ask(
            self.question,
            documents=[*self.documents, *(each.name for each in added.documents)],
            history=saved.history(self.conversation) if self.history is None else self.history,
            on_step=report,
        )
        saved.append(self.conversation, answer)
        return answer
