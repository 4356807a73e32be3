from pathlib import Path

import pytest
from hypothesis import settings

from tieout.assistant import Assistant
from tieout.ingest.sample import SAMPLE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public filings and data sets that sits beside a development checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public filings in ../shared/data, which are not part of the project")
    return folder


def _table(heading, columns, rows):
    lines = [f"### {heading}", "", "(In millions, except per share amounts)", ""]
    lines += ["| | " + " | ".join(columns) + " |", "|---" * (len(columns) + 1) + "|"]
    lines += [f"| {label} | " + " | ".join(map(_printed, cells)) + " |" for label, cells in rows.items()]
    return "\n".join([*lines, "", ""])


def _printed(number):
    return f"{number:.2f}" if isinstance(number, float) else f"({-number:,})" if number < 0 else f"{number:,}"


def _retailer(form, ended, periods, sales, eps):
    """A filing of a fictional retailer whose year ends near January 31, and whose figures follow from sales."""

    def part(percent):
        return [each * percent // 100 for each in sales]

    income = {
        "Net sales": sales,
        "Cost of sales": part(70),
        "Gross profit": part(30),
        "Selling, general and administrative expenses": part(20),
        "Operating income": part(10),
        "Income tax expense": part(-2),
        "Net income": part(8),
        "Diluted earnings per share": eps,
    }
    span = "fiscal year" if form == "10-K" else "quarterly period"
    return (
        f"# UNITED STATES SECURITIES AND EXCHANGE COMMISSION\n\n# FORM {form}\n\nFor the {span} ended {ended}\n\n"
        "# Quillmoor Stores, Inc.\n\n(Exact name of registrant as specified in its charter)\n\n"
        "Our common stock is listed on the New York Stock Exchange under the symbol QMRS. Amounts are in $.\n\n---\n\n"
        + _table("Consolidated Statements of Income", periods, income)
    )


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """An assistant over the sample and a retailer that restated fiscal 2024 after a two-for-one split."""
    folder = tmp_path_factory.mktemp("desk")
    year, nine, three = "52 weeks ended", "39 weeks ended", "13 weeks ended"
    filings = {
        "q-2024.md": ("10-K", "January 27, 2024", [f"{year} January 27, 2024", f"{year} January 28, 2023"], [2000, 1600], [4.0, 3.2]),
        "q-2025.md": ("10-K", "January 25, 2025", [f"{year} January 25, 2025", f"{year} January 27, 2024"], [2400, 1900], [2.4, 1.9]),
        "q-2025q3.md": ("10-Q", "October 26, 2024", [f"{three} October 26, 2024", f"{three} October 28, 2023", f"{nine} October 26, 2024", f"{nine} October 28, 2023"], [600, 500, 1700, 1400], [0.6, 0.5, 1.7, 1.4]),
    }  # fmt: skip
    for name, filing in filings.items():
        (folder / name).write_text(_retailer(*filing), encoding="utf-8")
    with Assistant(folder / "library", reviews=False) as assistant:
        report = assistant.add([SAMPLE, *(folder / name for name in filings)])
        assert not report.failures
        yield assistant
