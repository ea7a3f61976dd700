import pytest

import mbcore


@pytest.fixture
def survey(tmp_path, monkeypatch):
    frame = mbcore.load_network("lucas").sample(1000, seed=0).to_frame()
    monkeypatch.chdir(tmp_path)
    frame.to_csv("survey.csv", index=False)
    frame.to_excel("survey.xlsx", index=False)
    return frame
