import shutil

import pytest

from tieout.assistant import Assistant
from tieout.ingest.sample import SAMPLE


@pytest.fixture(scope="session")
def sample_library(tmp_path_factory):
    with Assistant(tmp_path_factory.mktemp("sample")) as assistant:
        assistant.add(SAMPLE)
    return assistant.library.path


@pytest.fixture
def own(sample_library, tmp_path):
    """An assistant over the sample, in a library that the test may write to."""
    with Assistant(shutil.copytree(sample_library, tmp_path / "library"), replans=False) as assistant:
        yield assistant
