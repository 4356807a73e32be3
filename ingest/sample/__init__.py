"""A fictional company's annual report, to try Tieout on. `python -m training.sample` builds the PDF."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("harborlight-2024-10k.pdf")
SAMPLE_SOURCE = SAMPLE.with_suffix(".md")
