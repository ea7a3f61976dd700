"""The step player. Python writes a `Playback`; the scripts here show it, and decide nothing."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mbcore.errors import InputError
from mbcore.methods import registry
from mbcore.view import explanation
from mbcore.view.document import document, literal
from mbcore.view.player.playback import Playback

if TYPE_CHECKING:
    from mbcore.result import Result

__all__ = ["Playback", "css", "markup", "plays", "replay", "script"]

_HERE = Path(__file__).parent
_ALONE = (
    ":root{color-scheme:light dark}"
    'body{margin:0;font-family:"Source Sans 3","Segoe UI",Roboto,Helvetica,Arial,sans-serif}'
)


def plays(method: str) -> bool:
    """Say whether a method has steps to show."""
    return bool(registry.find(method).pseudocode)


@cache
def markup() -> str:
    return (_HERE / "player.html").read_text("utf-8")


@cache
def css() -> str:
    own = ((_HERE / name).read_text("utf-8") for name in ("player.css", "scene.css"))
    return explanation.css() + "".join(own)


@cache
def script() -> str:
    """Return the JavaScript that defines `play(root, data, host)`."""
    return "".join(path.read_text("utf-8") for path in sorted(_HERE.glob("*.js")))


def replay(result: Result) -> str:
    """Return one HTML page that plays a result's steps with no server and no network."""
    title = registry.METHODS[result.method].title
    if not plays(result.method):
        raise InputError(f"{title} takes no steps that could be played. Choose a causal method.")
    data = literal({"playback": Playback(result, offline=True).data, "fills": True})
    play = f'{script()}\nplay(document.querySelector(".mb-player"), {data}, {{}})'
    return document(f"{title} on {result.target}", _ALONE + css(), markup(), play)
