"""A question's periods, and the documents that speak of them."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from ...core.evidence import ANNUAL_FORMS, INTERIM_FORMS, Document
from ...core.period_mentions import PeriodMention
from ...core.periods import Period
from .companies import Company
from .link import When
from .spans import Kind, Span

NEAR = timedelta(days=28)
"""How far a period's last day may lie from the month-end it stands for, as with twelve-week quarters."""

_AGAINST = ("from", "vs", "versus", "than", "against", "with", "to", "on", "/", "change")
_FORMS = {"annual": ANNUAL_FORMS, "interim": INTERIM_FORMS}


def set_sources(spans: Sequence[Span]) -> list[Span]:
    """Mark each period that stands beside a form's name, and drop each that is ruled out ("not Q2")."""
    marked = list(spans)
    for at, span in enumerate(spans):
        if span.kind is not Kind.PERIOD:
            continue
        lead = [each.value for each in spans[max(at - 3, 0) : at] if each.value != "the"]
        if lead[-1:] == ["not"] or lead[-2:] in (["rather", "than"], ["instead", "of"]):
            marked[at] = span.turned(Kind.FILLER)
            continue
        before = [each for each in spans[max(at - 3, 0) : at] if each.value not in ("for", "dated", "filed")]
        after = [each for each in spans[at + 1 : at + 3] if each.kind is not Kind.COMPANY]
        if any(each.kind is Kind.FORM for each in (*before[-1:], *after[:1])):
            marked[at] = span.turned(Kind.SOURCE, span.value)
    return [
        each.turned(Kind.FILLER) if each.is_a(Kind.WORD, "dated", "filed", "filing") else each
        for each in marked
    ]


def periods_of(spans: Sequence[Span], earlier: Sequence[When]) -> list[When]:
    """Whole periods from their scattered parts: "Q1 and Q2 of 2023", "year to date ... through June 2023"."""
    asked: list[When] = [span.value for span in spans if span.kind is Kind.PERIOD]
    dated: list[When] = [span.value for span in spans if span.kind is Kind.SOURCE]
    anchored = [when for when in asked if when.mention and when.mention.is_anchored]
    around = [*anchored[::-1], *dated, *earlier[::-1]]
    is_compared = len(asked) == 1 and _follows_comparison(spans)
    periods: list[When] = []
    if is_compared and anchored and not any(span.kind is Kind.MEASURE for span in spans):
        periods += earlier[-1:]  # "Was that better than 2023?"
    modifiers = [w.mention for w in asked if w.mention and anchored and _is_modifier(w.mention, anchored)]
    for when in asked:
        if when.mention is None:
            periods += _relative(when, anchored[:1] or around, bool(anchored), is_compared)
        elif when.mention.is_anchored:
            periods.append(when)
        elif when.mention not in modifiers:
            periods += _placed(when.mention, around)
    for modifier in modifiers:
        periods = [When(_modified(w.mention, modifier), w.back) if w.mention else w for w in periods]
    return list(dict.fromkeys(each for when in periods for each in _quarters(when))) or dated


def _follows_comparison(spans: Sequence[Span]) -> bool:
    telling = (span for span in spans if span.value != "the")
    return any(before.value in _AGAINST for before, span in pairwise(telling) if span.kind is Kind.PERIOD)


def _is_modifier(mention: PeriodMention, anchored: Sequence[When]) -> bool:
    """ "Year to date" says more of the period beside it, but "Q1" beside "Q2 2023" is another period."""
    is_another = _parts_year(mention) and any(_parts_year(each.mention) for each in anchored if each.mention)
    return not (mention.is_anchored or is_another)


def _relative(when: When, bases: Sequence[When], is_beside_date: bool, is_compared: bool) -> list[When]:
    """Beside a date, "last year" is the year before it, and alone it is the latest."""
    back = when.back or when.months * is_beside_date
    if not back:
        return [when]
    base = bases[0] if bases else When(months=when.months)
    return [*[base] * is_compared, base._replace(back=base.back + back)]


def _placed(part: PeriodMention, around: Sequence[When]) -> list[When]:
    if whole := next((each.mention for each in around if each.mention), None):
        return [When(_completed(part, whole))]
    return [When(part)] if _parts_year(part) or part.months or part.to_date else []


def _quarters(when: When) -> list[When]:
    """ "Quarterly", of a year, means each of its four."""
    mention = when.mention
    if mention and mention.year and mention.months == 3 and not _parts_year(mention):
        return [when._replace(mention=mention._replace(quarter=quarter)) for quarter in range(1, 5)]
    return [when]


def _parts_year(mention: PeriodMention) -> bool:
    return bool(mention.quarter or mention.half or mention.month)


def _modified(mention: PeriodMention, modifier: PeriodMention) -> PeriodMention:
    if modifier.months == 12 and (mention.quarter or mention.half) and not modifier.trailing:
        return mention  # "Q2 of the fiscal year", unlike "TTM as of Q2"
    return mention.joined(modifier) or mention


def _completed(part: PeriodMention, whole: PeriodMention) -> PeriodMention:
    """ "The six months", after a question about Q2 2023, are those that end with it."""
    year = whole.year or whole.date_year
    if part.month:
        return part._replace(date_year=whole.date_year, year=None if whole.date_year else year)
    if _parts_year(part) or (part.months == 12 and not part.trailing):
        return part._replace(year=year)
    months = part.months or (None if part.to_date else whole.months)
    return whole._replace(months=months, weeks=part.weeks, to_date=part.to_date)


def is_range(spans: Sequence[Span], periods: Sequence[When]) -> bool:
    places = [at for at, span in enumerate(spans) if span.kind is Kind.PERIOD]
    if len(places) < 2 or len(periods) != 2:
        return any(span.value == "since" for span in spans)
    around = [span.value for span in spans[max(places[0] - 1, 0) : places[-1]] if isinstance(span.value, str)]
    return any(word in ("to", "through", "thru", "-", "between", "until") for word in around)


def resolve(when: When, company: Company) -> Period | None:
    """The days meant, by this company's calendar. None if its documents give no date to count from."""
    mention, calendar = when.mention, company.calendar
    period = mention.resolve(calendar) if mention else None
    if period is None:
        dated = [each for each in company.documents if each.period_end and each.form != "8-K"]
        ends = [each.period_end for each in dated or company.documents if each.period_end]
        if not ends:
            return None
        period = _latest(mention, when.months, company, ends)
    return period.shifted(-when.back) if when.back else period


def _latest(mention: PeriodMention | None, months: int, company: Company, ends: list[date]) -> Period:
    calendar = company.calendar
    year, quarter = calendar.locate(ends[0])
    if mention and _parts_year(mention):
        periods = (mention._replace(year=each).resolve(calendar) for each in (year, year - 1))
        return next((p for p in periods if p and p.end <= ends[0] + NEAR), calendar.year(year))
    if mention or months == 3:
        return Period.ending(ends[0], (mention.months or 3 * quarter) if mention else 3)
    year_ends = [end for end in ends if calendar.locate(end)[1] == 4]
    if year_ends:
        return Period.ending(year_ends[0], 12)
    return calendar.year(year - 1) if months == 12 else Period.ending(ends[0], 3)


def documents_for(company: Company, periods: Sequence[When], forms: Sequence[str]) -> list[Document]:
    """The documents that report on these periods, or else the nearest that could mention them."""
    wanted = {form for name in forms for form in _FORMS.get(name, [name])}
    documents = [each for each in company.documents if each.form in wanted] or list(company.documents)
    dated = [(each.period_end, each) for each in documents if each.period_end]
    chosen = [each for each in documents if each.period_end is None]
    ends = [period.end for when in periods if (period := resolve(when, company))]
    if not periods and dated:
        annual = next((end for end, each in dated if each.form in ANNUAL_FORMS), dated[-1][0])
        chosen += sorted(
            (each for end, each in dated if end >= annual), key=lambda d: d.form not in ANNUAL_FORMS
        )
    for asked in sorted(ends, reverse=True) if dated else ():
        later = [end for end, each in dated if end > asked - NEAR and each.form != "8-K"]
        whole_years = [end for end in later if abs(((end - asked).days + 182) % 365 - 182) < NEAR.days]
        nearest = min(whole_years or later or [dated[0][0]])
        chosen += [each for end, each in dated if abs(end - nearest) < NEAR]
        chosen += [each for end, each in dated if each.form == "8-K" and abs((asked - end).days) < 366]
    return list(dict.fromkeys(chosen))
