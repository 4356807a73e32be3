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


def _retailer(form, columns):
    """A fictional retailer's filing. `columns` maps each heading to its sales and EPS; the rest follows."""
    sales, eps = zip(*columns.values(), strict=True)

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
    span, ended = (
        "fiscal year" if form == "10-K" else "quarterly period",
        next(iter(columns)).split("ended ")[1],
    )
    cover = [
        "# UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        f"# FORM {form}",
        f"For the {span} ended {ended}",
        "# Quillmoor Stores, Inc.",
        "(Exact name of registrant as specified in its charter)",
        "Our common stock is listed on the New York Stock Exchange under the symbol QMRS. Amounts are in $.",
    ]
    return "\n\n".join([*cover, "---", _table("Consolidated Statements of Income", list(columns), income)])


RETAILER = {
    "q-2024.md": _retailer(
        "10-K",
        {"52 weeks ended January 27, 2024": (2000, 4.0), "52 weeks ended January 28, 2023": (1600, 3.2)},
    ),
    "q-2025.md": _retailer(
        "10-K",
        {"52 weeks ended January 25, 2025": (2400, 2.4), "52 weeks ended January 27, 2024": (1900, 1.9)},
    ),
    "q-2025q3.md": _retailer(
        "10-Q",
        {
            "13 weeks ended October 26, 2024": (600, 0.6),
            "13 weeks ended October 28, 2023": (500, 0.5),
            "39 weeks ended October 26, 2024": (1700, 1.7),
            "39 weeks ended October 28, 2023": (1400, 1.4),
        },
    ),
}


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """An assistant over the sample, and a retailer that restated a year's sales and split its stock."""
    folder = tmp_path_factory.mktemp("desk")
    for name, text in RETAILER.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Assistant(folder / "library", reviews=False) as assistant:
        report = assistant.add([SAMPLE, *(folder / name for name in RETAILER)])
        assert not report.failures
        yield assistant
