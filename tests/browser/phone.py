"""What is wrong with a page on a phone: text that overlaps or is cut, and swipes that are eaten."""

from pathlib import Path

SCREEN = {"width": 390, "height": 720}
TOUCH = {"has_touch": True, "is_mobile": True}

_LOOK = Path(__file__).with_name("phone.js").read_text("utf-8")
_SWIPE = 60
_AIM = """(y) => {
  scroller.scrollTop = y - innerHeight / 2;
  const below = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
  return [y - scroller.scrollTop, scroller.scrollTop, below];
}"""


def swipe(page, x, y, by):
    """Drag a finger down the screen, and lift it without a fling."""
    touch = page.context.new_cdp_session(page)
    for i, kind in enumerate(["touchStart", *["touchMove"] * 3]):
        point = {"x": x, "y": y + by * i / 3}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    touch.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    touch.detach()


def faults(page):
    found = page.evaluate(_LOOK)
    for spot in found["spots"]:
        y, above, below = page.evaluate(_AIM, spot["y"])
        if max(above, below) < _SWIPE:
            continue
        swipe(page, spot["x"], y, _SWIPE if above > below else -_SWIPE)
        if abs(page.evaluate("scroller.scrollTop") - above) < _SWIPE / 6:
            found["faults"].append(f"a swipe does not scroll the page: {spot['kind']}")
    page.evaluate("scroller.scrollTop = 0")
    return found["faults"]
