import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = os.environ.get("LASCA", Path(__file__).resolve().parents[3] / "target/release/lasca")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lasca")


@pytest.fixture(scope="session")
def program(folder):
    """Runs the real program in `folder`, and returns what it prints."""

    def run(*words):
        return subprocess.run([PROGRAM, *words], cwd=folder, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def run(program, folder):
    program("train", "--config", "smoke", "--generations", "3", "--set", "network.family=patterns")
    return folder / "runs/default"
