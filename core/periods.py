"""Reporting periods and the fiscal calendars that name them."""

from datetime import date, timedelta
from typing import NamedTuple

DAYS_IN_MONTH = 365.25 / 12


def month_end(year: int, month: int) -> date:
    """The last day of a month. Months outside 1 to 12 carry into other years."""
    year, month = divmod(year * 12 + month, 12)
    return date(year, month + 1, 1) - timedelta(days=1)


def nearest_month_end(day: date) -> date:
    """A 52/53-week period that ends on 3 February stands for the one that ends with January."""
    return month_end(day.year, day.month - (day.day <= 15))


def shift_months(day: date, months: int) -> date:
    """The same distance from a month's end, that many months on."""
    nominal = nearest_month_end(day)
    return month_end(nominal.year, nominal.month + months) + (day - nominal)


def write_date(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


class Period(NamedTuple):
    """The days from `start` to `end`, both included; an instant has no `start`."""

    start: date | None
    end: date

    @classmethod
    def ending(cls, end: date, months: int) -> "Period":
        return cls(shift_months(end, -months) + timedelta(days=1), end)

    @property
    def months(self) -> int:
        """The length to the nearest month, so 53 weeks is 12; an instant is 0."""
        return round(((self.end - self.start).days + 1) / DAYS_IN_MONTH) if self.start else 0

    def shifted(self, months: int) -> "Period":
        end = shift_months(self.end, months)
        return Period.ending(end, self.months) if self.start else Period(None, end)


class FiscalCalendar(NamedTuple):
    """How a company names its years.

    `month` is the month whose end is nearest the year-end. `offset` is the fiscal year's name less the
    calendar year of that month: -1 for a retailer whose fiscal 2022 ends in January 2023.
    """

    month: int = 12
    offset: int = 0

    def year(self, fiscal_year: int) -> Period:
        return Period.ending(month_end(fiscal_year - self.offset, self.month), 12)

    def quarter(self, fiscal_year: int, quarter: int) -> Period:
        return Period.ending(shift_months(self.year(fiscal_year).end, 3 * quarter - 12), 3)

    def locate(self, day: date) -> tuple[int, int]:
        """The fiscal year and quarter whose end is nearest this day."""
        quarters = round((day - self.year(day.year).end).days / (3 * DAYS_IN_MONTH))
        years, quarter = divmod(quarters + 3, 4)
        return day.year + years, quarter + 1

    def name(self, period: Period) -> str:
        """`FY2023`, `Q2 FY2023`, `the 6 months ended June 30, 2023`, or an instant's date."""
        if period.start is None:
            return write_date(period.end)
        year, quarter = self.locate(period.end)
        if abs((self.quarter(year, quarter).end - period.end).days) < 28:
            if period.months == 12 and quarter == 4:
                return f"FY{year}"
            if period.months == 3:
                return f"Q{quarter} FY{year}"
        return f"the {period.months} months ended {write_date(period.end)}"
