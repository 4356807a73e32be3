from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.period_mentions import find_periods
from tieout.core.periods import FiscalCalendar, Period

JUNE = FiscalCalendar(month=6)
CALENDARS = st.builds(FiscalCalendar, st.integers(1, 12), st.integers(-1, 0))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("FY23", "2022-07-01", "2023-06-30"),
        ("fiscal year 2023", "2022-07-01", "2023-06-30"),
        ("2022/23", "2022-07-01", "2023-06-30"),
        ("calendar 2023", "2023-01-01", "2023-12-31"),
        ("2Q23", "2022-10-01", "2022-12-31"),
        ("the third quarter of fiscal 2023", "2023-01-01", "2023-03-31"),
        ("1H FY23", "2022-07-01", "2022-12-31"),
        ("first nine months of FY2023", "2022-07-01", "2023-03-31"),
        ("the December 2022 quarter", "2022-10-01", "2022-12-31"),
        ("year to date through March 2023", "2022-07-01", "2023-03-31"),
        ("trailing twelve months to 31 March 2023", "2022-04-01", "2023-03-31"),
        ("53 weeks ended Feb. 3, 2024", "2023-01-29", "2024-02-03"),
        ("12/31/22", None, "2022-12-31"),
        ("31.12.2022", None, "2022-12-31"),
    ],
)
def test_a_mention_means_these_days(text, start, end):
    (mention,) = find_periods(text)
    assert mention.resolve(JUNE) == Period(start and date.fromisoformat(start), date.fromisoformat(end))


@pytest.mark.parametrize("text", ["$2022 million", "up 20.23%", "it may rise", "1,999 stores"])
def test_numbers_and_words_are_not_periods(text):
    assert find_periods(text) == []


@given(CALENDARS, st.integers(1990, 2060), st.integers(1, 4), st.integers(-7, 7))
def test_a_quarter_is_located_and_named_even_in_a_52_week_year(calendar, year, quarter, drift):
    period = calendar.quarter(year, quarter)
    assert calendar.locate(period.end + timedelta(days=drift)) == (year, quarter)
    (mention,) = find_periods(calendar.name(period))
    assert mention.resolve(calendar) == period


WORDS = [
    "Q4",
    "FY",
    "2024",
    "'99",
    "Feb",
    "29,",
    "31",
    "ended",
    "of",
    "53",
    "weeks",
    "nine months",
    "YTD",
    "1H",
    "00/00/00",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join) | st.text(max_size=30), CALENDARS)
def test_any_text_gives_ordered_mentions_of_real_days(text, calendar):
    mentions = find_periods(text)
    assert [each.start for each in mentions] == sorted(each.start for each in mentions)
    for period in filter(None, (each.resolve(calendar) for each in mentions)):
        assert period.start is None or period.start <= period.end
