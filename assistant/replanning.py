"""What to try next when a task comes back empty or unsure, or leaves part of the question unaccounted for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.words import words
from ..tools.linker import Link, Word
from ..tools.linker.spans import Kind
from ..tools.linker.vocabulary import FILLER, SERVED_BY
from .planner import TOOLS, Task
from .toolbox import FIGURE_TOOLS

_TEXT_INSTEAD = {"compare": "verify", "judge": "verify", "rank": "read"}
_NEEDS_NO_CUE = frozenset({"figure", "compare", "judge", "rank"})


def unserved_cues(link: Link, plan: Sequence[Task]) -> list[str]:
    """The operations that the question's words ask for and no task performs."""
    tools = {task.tool for task in plan}
    if not tools <= FIGURE_TOOLS.keys() | {"explain"}:
        return []
    within = {"growth", "cagr"} if tools & {"average", "gap"} else set()
    within |= {"share"} if "figure" in tools and any(not each.key for each in link.measures) else set()
    has_two_sides = len(link.companies) > 1 or len(link.measures) > 1 or (link.earlier and "C1" not in link.slots and "P1" not in link.slots)
    over_time = {"change", "growth"} if has_two_sides and not link.cues & {"change", "growth"} else set()
    return sorted(cue for cue in link.cues - within if not SERVED_BY[cue] & (tools - over_time))


def pruned(plan: Sequence[Task]) -> list[Task]:
    """A ranking states its winner's figure, so "and by how much?" needs no task of its own."""
    is_ranking = plan[0].tool == "rank"
    return [plan[0], *(task for task in plan[1:] if not (is_ranking and task.tool in FIGURE_TOOLS and not task.slots))]


def as_seen_by(task: Task, link: Link, plan: Sequence[Task]) -> Link:
    """To a task that does not act on it, a cue is one more word to find: the "average" of "average price"."""
    cues = unserved_cues(link, [*plan, task] if task in plan else [task])
    spans = [span for span in link.spans if span.kind is Kind.CUE and span.value in cues]
    said = [word for span in spans for word in words(link.question[span.start : span.stop]) if word not in FILLER]
    unused = [] if task.tool in ("compare", "reason") else [span for span in link.spans if span.kind is Kind.NUMBER]
    said += [word for span in unused for word in words(link.question[span.start : span.stop])[:1]]
    link = replace(link, leftover=(*link.leftover, *(Word(word, word, False) for word in said)))
    return link.part(plan.index(task), len(plan), task.slots) if task in plan and len(plan) > 1 else link


def objection(task: Task, link: Link) -> str | None:
    """Why a task's result should not be trusted as it is: the question is plainer than the task assumes."""
    if "gap" in unserved_cues(link, [task]) and task.tool in ("change", "growth"):
        return "The question sets two things against each other, not two periods."
    is_over_time = link.cues & {"change", "growth", "cagr"} or len(link.periods) > 1 or link.direction
    if task.tool == "rank" and len(task.options) > 1 and not is_over_time:
        return "The question ranks levels, not changes."
    if task.tool == "rank" and len(task.options) == 1 and link.cues & {"change", "growth"}:
        return "The question ranks changes, not levels."
    is_plain = len(link.measures) == len(link.companies) == 1 and not link.leftover and not link.cues
    if not is_plain or len(link.periods) > 1 or link.earlier or task.tool in _NEEDS_NO_CUE | {"verify", "explain"}:
        return None
    if link.years or link.markers or link.formats & {"points", "percent"} or link.direction or task.tool == "decline":
        return None
    return "The question asks for the figure itself."


def alternatives(task: Task, link: Link, plan: Sequence[Task]) -> Iterator[tuple[Task, str]]:
    """Tasks that could do better, the likeliest first, each with the reason to try it."""
    for cue in unserved_cues(link, plan):
        if not TOOLS[cue].required:
            yield Task(cue), f"the question also asks for {cue}"
    is_unlisted = not link.measures or any(word.narrows for word in link.leftover)
    if task.tool == "rank" and (reason := objection(task, link)):
        by = () if len(task.options) > 1 else ("growth" if "growth" in link.cues else "change",)
        yield Task("rank", (task.options[0], *by)), reason
    if task.tool in _TEXT_INSTEAD:
        yield Task(_TEXT_INSTEAD[task.tool]), "the figures do not settle it"
    elif task.tool in FIGURE_TOOLS and (is_unlisted or link.leftover or task.tool != "figure"):
        yield Task("figure"), "the figure may be printed as it is"
        if is_unlisted or link.leftover:
            yield Task("reason"), "no row matches the wording"
            yield Task("read"), "no table has it"
    elif task.tool == "reason":
        yield Task("figure"), "the figure may be printed as it is"
    elif task.tool in ("read", "explain") and link.measures:
        yield (Task("figure") if task.tool == "read" else Task("read")), "the text does not settle it"
    elif task.tool == "decline" and "read" in link.cues and task.options == ("forecast",):
        yield Task("read"), "management may have given guidance"
