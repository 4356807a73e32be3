"""The check on a plan: whether a task fits its question, and what to try if it comes back unsure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.formulas import spans_time
from ..core.words import words
from ..tools.linker import Link, Word
from ..tools.linker.spans import Kind, parts
from ..tools.linker.vocabulary import CUE_TOOLS, FILLER, SERVED_BY
from .planner import TOOLS, Task
from .toolbox import FIGURE_TOOLS

_YES_NO_TOOLS = frozenset({"compare", "judge", "verify"})
_TEXT_INSTEAD = {"compare": "verify", "judge": "verify", "rank": "read"}


def pruned(plan: Sequence[Task], link: Link) -> list[Task]:
    """A question in one part needs each tool once, and a ranking already says "and by how much"."""
    if len(parts(link.spans)) == 1 and len({task[:2] for task in plan}) == 1:
        return [plan[0]._replace(slots=())]
    is_ranking = plan[0].tool == "rank"
    return [
        plan[0],
        *(task for task in plan[1:] if not is_ranking or task.tool not in FIGURE_TOOLS or task.slots),
    ]


def unserved_cues(link: Link, plan: Sequence[Task]) -> list[str]:
    """The operations that the question's words ask for and no task performs."""
    tools = {task.tool for task in plan}
    if not tools <= FIGURE_TOOLS.keys():
        return []
    served = {"growth", "cagr", "yearly"} if tools & {"average", "gap"} else set()
    is_formula = "figure" in tools and any(not each.key for each in link.measures)
    served |= {"share", "gap"} if is_formula else {"share"} if "compare" in tools else set()
    if _has_two_sides(link) and not _speaks_of_movement(link):
        tools -= {"change", "growth"}
    return sorted(cue for cue in link.cues - served if not SERVED_BY[cue] & tools)


def as_seen_by(task: Task, goal: Task, link: Link, plan: Sequence[Task]) -> Link:
    """To a task that does not act on it, a cue is one more word to find: the "average" of "average price"."""
    if len(plan) > 1:
        link = link.part(plan.index(goal), len(plan), goal.slots)
    cues = unserved_cues(link, [task, *(each for each in plan if each != goal and each.tool in FIGURE_TOOLS)])
    cues = [cue for cue in cues if not any(each.tool == CUE_TOOLS[cue] for each in plan if each != goal)]
    unused = [span for span in link.spans if span.is_a(Kind.CUE, *cues)]
    if task.tool in FIGURE_TOOLS.keys() - {"compare"}:
        unused += [span for span in link.spans if span.kind is Kind.NUMBER]
    said = (
        word for span in unused for word in words(link.question[span.start : span.stop]) if word not in FILLER
    )
    return replace(link, leftover=(*link.leftover, *(Word(word, word, False) for word in said)))


def objection(task: Task, link: Link) -> str | None:
    """Why the task would answer some other question than this one."""
    is_over_time = _speaks_of_movement(link) or len(link.periods) > 1
    if task.tool in _YES_NO_TOOLS and not link.is_yes_no:
        return "The question does not ask for a yes or no."
    if task.tool in ("change", "growth") and "gap" in unserved_cues(link, [task]):
        return "The question sets two things against each other, not two periods."
    has_nothing_to_compare = not (is_over_time or link.numbers or link.cues or _has_two_sides(link))
    if (
        task.tool == "compare"
        and task.options[0] in ("higher", "lower", "changed")
        and has_nothing_to_compare
    ):
        return "The question asks whether there was any, not how it moved."
    if task.tool == "rank" and len(task.options) > 1 and not is_over_time:
        return "The question ranks levels, not changes."
    if (
        task.tool == "rank"
        and len(task.options) == 1
        and (link.cues & {"change", "growth", "yearly"} or (len(link.periods) == 2 and "gap" in link.cues))
    ):
        return "The question ranks changes, not levels."
    if (
        task.tool in ("change", "growth")
        and not link.cues
        and any(spans_time(m.formula) for m in link.measures)
    ):
        return "The formula already spans the periods."
    if task.tool in ("rank", "share", "figure") and link.is_yes_no and link.numbers and "gap" in link.cues:
        return "The question asks whether a threshold is passed."
    if task.tool == "share" and "absolute" in link.formats:
        return "The question asks for an amount, not a share."
    is_plain = len(link.measures) == len(link.companies) == 1 and not (
        link.leftover or link.cues or link.earlier
    )
    asks_no_more = not (
        is_over_time or link.years or "trend" in link.markers or link.formats & {"points", "percent"}
    )
    if is_plain and asks_no_more and task.tool not in {"figure", "explain", "decline", *_YES_NO_TOOLS}:
        return "The question asks for the figure itself."
    return None


def alternatives(task: Task, link: Link) -> Iterator[tuple[Task, str]]:
    """Tasks that could do better than this one, the likeliest first, each with the reason to try it."""
    reason = objection(task, link)
    if task.tool == "rank" and reason and not link.numbers:
        by = (
            ()
            if len(task.options) > 1
            else ("change" if "change" in link.cues and "growth" not in link.cues else "growth",)
        )
        yield Task("rank", (task.options[0], *by)), reason
    if task.tool == "compare" and reason and link.is_yes_no:
        yield from ((each, reason) for each in (Task("compare", ("any",)), Task("verify")))
        return
    if link.is_yes_no and link.numbers and link.measures and task.tool != "compare":
        yield Task("compare", ("lower" if link.direction < 0 else "higher",)), "the question sets a threshold"
    for cue in unserved_cues(link, [Task("figure") if reason or task.tool == "decline" else task]):
        if not TOOLS[CUE_TOOLS[cue]].required:
            yield Task(CUE_TOOLS[cue]), f"the question asks for {CUE_TOOLS[cue]}"
    if task.tool in _TEXT_INSTEAD and not reason:
        yield Task(_TEXT_INSTEAD[task.tool]), "it is not settled yet"
    elif task.tool == "verify" and not reason:
        if link.measures and link.direction and not link.leftover:
            yield Task("compare", ("higher" if link.direction > 0 else "lower",)), "the figures may settle it"
    elif task.tool not in ("read", "explain") or (task.tool == "read" and link.wants_number) or reason:
        yield Task("figure"), reason or "the figure may be printed as it is"
        is_unlisted = not link.measures or any(word.narrows for word in link.leftover)
        if is_unlisted and task.tool != "decline":
            yield Task("reason"), "no row matches the wording"
            yield Task("read"), "no table has it"


def _has_two_sides(link: Link) -> bool:
    is_bare_follow_up = link.earlier is not None and not link.slots
    return len(link.companies) > 1 or len(link.measures) > 1 or is_bare_follow_up


def _speaks_of_movement(link: Link) -> bool:
    return bool(
        link.cues & {"change", "growth", "yearly", "cagr"} or (link.direction and "gap" not in link.cues)
    )
