"""Take the pictures of the tour: `python -m docs.make_pictures`."""

from collections.abc import Iterator

from sklearn.datasets import load_wine

from docs import camera
from docs.camera import OPENING
from tests.browser.driver import App


def scenes(app: App) -> Iterator[str]:
    """Do as the tour says, and yield the name of each picture when it is on the screen."""
    app.open()
    yield "explore"
    app.slide("k_or", "Home")
    app.press("Why", role="tab")
    yield "why"
    app.open("Steps", **OPENING, step="correction")
    yield "steps"
    app.open("Tune", data="alarm", rows=1000, seed=12, target="LVEDVOLUME")
    yield "tune"
    app.open("Compare", data="alarm", rows=1000, seed=12, target="HR")
    yield "compare"
    app.open("Causes", **OPENING)
    with app.answering():
        app.click_node("Coughing")
    yield "causes"
    app.open().upload("wine.csv", load_wine(as_frame=True).frame.to_csv(index=False))
    yield "table"


def main() -> None:
    with camera.visit() as app:
        for name in scenes(app):
            app.page.mouse.move(1279, 719)
            app.settle(quiet=1500)
            path = camera.IMAGES / f"tour-{name}.png"
            camera.with_palette(camera.shoot(app.page)).save(path, optimize=True)
            print(f"{path}: {path.stat().st_size / 1e3:.0f} KB", *app.problems())


if __name__ == "__main__":
    main()
