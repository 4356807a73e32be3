import subprocess
import sys
from importlib.util import find_spec

import pytest

from tieout.core.errors import InputError
from tieout.evals import speed
from tieout.ingest.sample import SAMPLE


@pytest.mark.skipif(not find_spec("langchain_text_splitters"), reason="needs the plain stack's libraries")
def test_both_stacks_read_the_same_pages():
    result = speed.run(SAMPLE.parent)
    ours, plain = result["tieout"], result["plain_stack"]
    assert ours["pages"] == plain["pages"] == result["bare_text_on_one_core"]["pages"] > 1
    assert result["ratio"] == ours["pages_a_second"] / plain["pages_a_second"]
    assert plain["answer"]["document"] == SAMPLE.name
    assert plain["answer"]["text"]
    assert ours["answer_seconds"].keys() == {"figure", "narrative", "reasoner"}


def test_memory_counts_child_processes():
    with speed.measured() as alone:
        pass
    with speed.measured() as with_child:
        subprocess.run([sys.executable, "-c", "import time; held = b'x' * 2**27; time.sleep(1)"], check=True)
    assert with_child.peak_megabytes > alone.peak_megabytes + 100


def test_a_limit_spreads_over_the_folder(tmp_path):
    with pytest.raises(InputError, match="no PDF"):
        speed.choose_files(tmp_path, None)
    for name in "abcdef":
        (tmp_path / f"{name}.pdf").touch()
    assert [file.stem for file in speed.choose_files(tmp_path, 3)] == ["a", "c", "e"]
    assert len(speed.choose_files(tmp_path, 10)) == 6
