"""The check on a plan: whether a task fits its question, and what to try if it comes back unsure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.formulas import spans_time
from ..core.words import words
from ..tools.linker import Link, Word
from ..tools.linker.spans import Kind, parts
from ..tools.linker.vocabulary import CUE_TOOLS, FILLER, SERVED_BY
from .planner import TOOLS, Task
from .toolbox import FIGURE_TOOLS

_YES_NO_TOOLS = frozenset({"compare", "judge", "verify"})
_TEXT_INSTEAD = {"compare": "verify", "judge": "verify", "rank": "read"}
_MOVEMENT_CUES = frozenset({"change", "growth", "yearly", "cagr"})
_FIGURE = Task("figure")


class Attempt(NamedTuple):
    task: Task
    why: str


def pruned(plan: Sequence[Task], link: Link) -> list[Task]:
    """A question in one part needs each tool once, and a ranking already says "and by how much"."""
    first, *rest = plan
    if len(parts(link.spans)) == 1 and all(task[:2] == first[:2] for task in rest):
        return [first._replace(slots=())]
    return [
        first,
        *(t for t in rest if first.tool != "rank" or t.tool not in {*FIGURE_TOOLS, "reason"} or t.slots),
    ]


def repeats(task: Task, link: Link) -> bool:
    """Whether a turn only swaps something into the one before, and so takes that turn's plan."""
    asks_nothing_new = not (link.cues or link.direction or link.years or len(link.periods) > 1)
    return task.tool == "again" or bool(link.earlier and asks_nothing_new and task.tool in _MOVEMENT_CUES)


def corrections(task: Task, link: Link) -> Iterator[Attempt]:
    """Where the task would answer some other question than this one, the task that fits instead."""
    tool, is_over_time = task.tool, _speaks_of_movement(link) or len(link.periods) > 1
    if tool in _YES_NO_TOOLS and not link.is_yes_no:
        yield Attempt(_cued(link) or _FIGURE, "the question does not ask for a yes or no")
    if tool in ("figure", "rank", "share") and link.is_yes_no and link.numbers and "gap" in link.cues:
        yield Attempt(_comparison(link), "the question asks whether a threshold is passed")
    is_bare = not (is_over_time or link.numbers or link.cues or _has_two_sides(link))
    if tool == "compare" and task.options[0] in ("higher", "lower", "changed") and is_bare:
        yield Attempt(Task("compare", ("any",)), "the question asks whether there was any")
    is_two_sided = tool != "figure" or (len(link.companies) > 1 and not link.is_yes_no)
    if tool in ("change", "growth", "figure") and is_two_sided and "gap" in _unserved_cues(link, {tool}):
        yield Attempt(Task("gap"), "the question sets two things against each other")
    if tool in ("change", "growth") and any(spans_time(each.formula) for each in link.measures):
        yield Attempt(_FIGURE, "the formula already spans the periods")
    if tool == "figure" and "percent" in link.formats and len(link.periods) == 2 and link.direction:
        yield Attempt(Task("growth"), "the question asks for a percent change")
    if tool == "gap" and link.is_range and len(link.companies) > 1 and not link.cues:
        yield Attempt(_FIGURE, "the question asks for each company over a range of periods")
    if tool == "read" and any(each.isdigit() for each in link.formats):
        yield Attempt(_FIGURE, "the question says what scale to give the figure in")
    if tool == "share" and "absolute" in link.formats:
        yield Attempt(_FIGURE, "the question asks for an amount, not a share")
    if tool == "rank" and len(task.options) > 1 and not is_over_time:
        yield Attempt(Task("rank", task.options[:1]), "the question ranks levels, not changes")
    if tool == "rank" and len(task.options) == 1 and (by := _ranked_by(link)):
        yield Attempt(Task("rank", (*task.options, by)), "the question ranks changes, not levels")
    if tool in ("read", "reason") and any(not each.key for each in link.measures) and not link.doubts:
        yield Attempt(_cued(link) or _FIGURE, "the question spells out a formula")
    if _is_plain(link) and not is_over_time and tool not in {"figure", "explain", "decline", *_YES_NO_TOOLS}:
        yield Attempt(_FIGURE, "the question asks for the figure itself")


def fallbacks(task: Task, link: Link) -> Iterator[Attempt]:
    """Tasks that could do better than this one, the likeliest first."""
    cued = _cued(link, task.tool if task.tool in FIGURE_TOOLS else "figure")
    if cued and task.tool in {*FIGURE_TOOLS, "decline", "reason"}:
        yield Attempt(cued, f"the question asks for {cued.tool}")
    if task.tool in _TEXT_INSTEAD:
        yield Attempt(Task(_TEXT_INSTEAD[task.tool]), "the figures do not settle it")
    elif task.tool == "verify":
        if link.measures and (link.direction or link.numbers):
            yield Attempt(_comparison(link), "the figures may settle it")
    elif task.tool != "explain" and (task.tool != "read" or link.wants_number):
        yield Attempt(_FIGURE, "the figure may be printed as it is")
        if task.tool != "decline" and (not link.measures or any(word.narrows for word in link.leftover)):
            yield Attempt(Task("reason"), "no row matches the wording")
            yield Attempt(Task("read"), "no table has it")


def as_seen_by(task: Task, link: Link, others: Sequence[Task]) -> Link:
    """To a task that does not act on it, a cue is one more word to find: the "average" of "average price"."""
    if task.tool not in FIGURE_TOOLS:
        return link
    elsewhere = {each.tool for each in others}
    cues = [cue for cue in _unserved_cues(link, {task.tool, *elsewhere}) if CUE_TOOLS[cue] not in elsewhere]
    unused = [span for span in link.spans if span.is_a(Kind.CUE, *cues)]
    unused += [span for span in link.spans if span.kind is Kind.NUMBER and task.tool != "compare"]
    said = (word for span in unused for word in words(link.question[span.start : span.stop]))
    return replace(link, leftover=(*link.leftover, *(Word(w, w, False) for w in said if w not in FILLER)))


def _unserved_cues(link: Link, tools: set[str]) -> list[str]:
    """The operations that the question's words ask for and none of these tools performs."""
    served = {"growth", "cagr", "yearly"} if tools & {"average", "gap"} else set()
    served |= {"share"} if "compare" in tools else set()
    if "figure" in tools and any(not each.key for each in link.measures):
        served |= {"share", "gap", *(["change"] if any(spans_time(m.formula) for m in link.measures) else [])}
    if _has_two_sides(link) and not _speaks_of_movement(link):
        tools = tools - {"change", "growth"}
    return sorted(cue for cue in link.cues - served if not SERVED_BY[cue] & tools)


def _cued(link: Link, tool: str = "figure") -> Task | None:
    """The task that the question's own words call for, beyond what this tool does."""
    wanted = (CUE_TOOLS[cue] for cue in _unserved_cues(link, {tool}))
    return next((Task(each) for each in wanted if not TOOLS[each].required), None)


def _comparison(link: Link) -> Task:
    return Task("compare", ("lower" if link.direction < 0 else "higher",))


def _ranked_by(link: Link) -> str | None:
    if link.cues & {"growth", "yearly"} or (len(link.periods) == 2 and "gap" in link.cues):
        return "growth"
    return "change" if "change" in link.cues else None


def _is_plain(link: Link) -> bool:
    """One measure of one company, and not a word more."""
    asks_more = link.leftover or link.cues or link.years or "trend" in link.markers or link.earlier
    return len(link.measures) == len(link.companies) == 1 and not (asks_more or link.formats & {"points"})


def _has_two_sides(link: Link) -> bool:
    is_bare_follow_up = link.earlier is not None and not link.slots
    return len(link.companies) > 1 or len(link.measures) > 1 or is_bare_follow_up


def _speaks_of_movement(link: Link) -> bool:
    return bool(link.cues & _MOVEMENT_CUES or (link.direction and "gap" not in link.cues))
