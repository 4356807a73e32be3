"""Sets Tieout up in .venv if need be, then runs it: `python run.py ask ...`, or `python run.py test`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Installs once, and again whenever the requirements change."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed{extras}-{hashlib.sha256(requirements).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv. The first time, llama.cpp compiles for some minutes.", file=sys.stderr)
    if not VENV.exists():
        venv.create(VENV, with_pip=True)
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".{extras}"]
    if subprocess.run(pip, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The install failed; pip's reason is above. Tieout needs a C++ compiler for llama.cpp.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tieout needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.run([SCRIPTS / "pytest", *arguments[1:]], cwd=ROOT).returncode
    install("")
    return subprocess.run([SCRIPTS / "tieout", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
