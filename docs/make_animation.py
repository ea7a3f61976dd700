"""Record both corrections on the Steps page: `python -m docs.make_animation`."""

from collections.abc import Iterator

from PIL import Image
from playwright.sync_api import Page

from docs import camera

GIF = camera.IMAGES / "correction.gif"

SCENES = (
    (["ArrowRight"], 1300),
    (["m"], 3400),
    (["m"], 3000),
    (["c", "ArrowDown"], 2400),
    *[(["ArrowRight"] * 2, 800)] * 2,
    (["ArrowRight"] * 2, 1800),
    (["ArrowUp"], 2800),
    (["c", "ArrowDown"], 1800),
    *[(["ArrowRight"] * 2, 800)] * 2,
    (["ArrowUp", "ArrowLeft"], 2200),
    (["ArrowRight"], 2800),
    (["End"], 3600),
)
"""The keys that lead to each scene, and the milliseconds for which it is held."""
GLIDE = (90, 180, 270, 360)
"""The moments at which the chips are caught on their way, in milliseconds."""

# Keys go in one go, so that no frame falls between them; then every animation waits.
_PRESS = """(root, keys) => {
  for (const key of keys) root.dispatchEvent(new KeyboardEvent("keydown", { key }));
  root.moving = root.getAnimations({ subtree: true });
  root.moving.forEach((animation) => animation.pause());
  return root.querySelector(".trays").getAnimations({ subtree: true }).length;
}"""
_WIND = "(root, time) => root.moving.forEach((a) => (time ? (a.currentTime = time) : a.finish()))"


def frames(page: Page) -> Iterator[tuple[Image.Image, int]]:
    player = page.locator(".mb-player[data-at]")
    for keys, hold in SCENES:
        travelling = player.evaluate(_PRESS, keys)
        for moment in (*(GLIDE if travelling else ()), 0):
            player.evaluate(_WIND, moment)
            yield camera.shoot(page, player.bounding_box()), GLIDE[0] if moment else hold


def main() -> None:
    with camera.visit() as app:
        app.open("Steps", **camera.OPENING, step=4)
        pictures, durations = zip(*frames(app.page), strict=True)

    # One palette for all frames lets the file hold only what changes between them.
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(pictures)))
    for i, picture in enumerate(pictures):
        sheet.paste(picture, (0, i * height))
    sheet = camera.with_palette(sheet)
    first, *rest = (sheet.crop((0, y, width, y + height)) for y in range(0, sheet.height, height))
    first.save(GIF, save_all=True, append_images=rest, duration=durations, loop=0)
    print(f"{GIF}: {len(pictures)} frames, {GIF.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
