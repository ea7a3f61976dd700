import pytest

from mbcore.commands.main import main


def test_homework_keeps_the_keys_apart_from_the_sheets(tmp_path, capsys):
    assert main(["course", "--out", str(tmp_path / "new" / "class"), "--homework", "3-4"]) == 0
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html"))
    assert [path.removeprefix("new/class/") for path in written] == [
        "keys/key-3.html",
        "keys/key-4.html",
        "sheets/sheet-3.html",
        "sheets/sheet-4.html",
    ]
    assert "Wrote 4 pages" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("place", "flags", "message"),
    [
        ("", [], "is not empty"),
        ("index.html", ["--force"], "is a file"),
        ("new", ["--exercises", "0"], "Give 1 to 500"),
        ("new", ["--homework", "5-2"], "Give one seed"),
        ("new", ["--homework", "1-99999"], "up to 1,000"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(tmp_path, capsys, place, flags, message):
    (mine := tmp_path / "index.html").write_text("mine", "utf-8")
    assert main(["course", "--out", str(tmp_path / place), *flags]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text("utf-8") == "mine"
