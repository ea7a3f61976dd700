"""Fixtures that every test folder shares."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data, which CI must have and a laptop may lack."""
    folder = Path(os.environ.get("MBCORE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"No reference data in {folder}: set MBCORE_DATA.")
    return folder
