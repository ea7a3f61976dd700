"""Picks a control at random, works it as a person would, and checks the rules."""

import random
import re
import time
from collections import Counter
from functools import cached_property
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Error

from mbcore.methods.registry import METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.ui.shell import link
from mbcore.ui.shell.navigation import PAGES
from tests.browser.walker import files, rules

_SCREEN = Path(__file__).with_name("screen.js").read_text("utf-8")
_LARGE = {title for name, title in NETWORKS.items() if name not in ("lucas", "asia", "sachs")}
_WEIGHTS = {
    "select": 16,
    "segment": 9,
    "tab": 9,
    "button": 11,
    "link": 9,
    "opener": 7,
    "upload": 14,
    "slider": 6,
    "number": 4,
    "multiselect": 6,
    "toggle": 3,
    "text": 8,
    "plot": 3,
    "grid": 3,
    "node": 2,
    "player": 4,
    "own": 4,
    "download": 2,
    "back": 8,
    "forward": 14,
    "reload": 1,
}
_CLICK_ONE = """(all, share) => {
  const element = all[Math.floor(share * all.length)];
  element.click();
  return element.innerText;
}"""
_BRIEF = 8_000
"""Milliseconds to wait for a control, which a page may have covered or taken away."""


class Screen:
    """What the page shows at one moment. See screen.js."""

    def __init__(self, page):
        vars(self).update(page.evaluate(_SCREEN))
        parts = urlsplit(self.address)
        query = parse_qs(parts.query, keep_blank_values=True)
        self.page = parts.path.strip("/") or "Explore"
        self.query = tuple(sorted((name, tuple(values)) for name, values in query.items()))
        self.settings, self.ignored = link.read(query, self.page)
        self.own = self.settings.pages.get(self.page, {})
        self.stopped = any(control["label"] == "Run again" for control in self.controls)

    @property
    def result(self):
        """Whether `members` is a whole result, which the library can be asked for."""
        on_map = self.page == "Tune" and self.own.get("view", "map") == "map"
        whole = (
            self.members is not None and not (self.stopped or self.dialog) and "cut" not in self.own
        )
        return whole and (self.page == "Explore" or on_map)

    @cached_property
    def method(self):
        shown = (c["value"] for c in self.controls if c["sidebar"] and c["label"] == "Method")
        title = next(shown, "").removeprefix("Automatic: ")
        return next((name for name, method in METHODS.items() if method.title == title), None)


class Walker:
    def __init__(self, app, seed):
        self.app, self.page, self.rng = app, app.page, random.Random(seed)
        self.memory, self.log, self.counts = rules.Memory(), [], Counter()
        self.asked = "table"
        first = list(PAGES)[seed % len(PAGES)].removeprefix("Explore")
        app.open(first, data=self.rng.choice(["lucas", "asia"]), rows=300, seed=seed)
        self.screen = Screen(self.page)
        self.page.set_default_timeout(_BRIEF)

    def step(self):
        """Take one action, and return the rules that it broke."""
        before = self.screen
        try:
            action, detail = self._act(before)
            if action != "reload" and self.rng.random() < 0.12:
                action, detail = f"hurried {action}", f"{detail}, then {self._hurry()}"
        except Error as error:  # The control was covered, or went away.
            action, detail = "missed", " ".join(error.message.split())[-300:]
        stopped = self.app.rest(stop=self.rng.choice([1, 6]))
        after = self.screen = Screen(self.page)
        self.counts.update([action.split()[0], f"on {before.page}", *["Stop"] * stopped])
        self.log.append(f"{action} [{detail}]{' and Stop' * stopped} -> {after.address}")
        breaches = [*after.crashes, *self.app.errors, *after.ignored]
        self.app.errors.clear()
        if sum(entry.startswith("missed") for entry in self.log[-4:]) == 3 and action == "missed":
            breaches.append("the controls cannot be reached")
        # A change that was stopped, or is asked for again, ends with a later action.
        if action.split()[0] not in ("back", "forward", "hurried", "missed") and not before.stopped:
            breaches += rules.only_what_was_touched(action, before, after)
        breaches += rules.the_sidebar_shows_the_link(after)
        breaches += rules.the_result_is_the_librarys(after)
        self.counts["results checked"] += after.result
        return [*breaches, *self.memory.check(action, before, after)]

    def _act(self, screen):
        if screen.dialog:
            self.page.keyboard.press("Escape")
            return "opener closed", ""
        if screen.full:
            self.page.evaluate("document.exitFullscreen()")
            return "opener closed", ""
        usable = [control for control in screen.controls if control["enabled"]]
        if floating := [control for control in usable if control["floating"]]:
            if self.rng.random() < 0.3:
                self.page.locator(".mb-brand").click(force=True)
                return "opener closed", ""
            usable = floating
        kinds = {control["kind"] for control in usable} | {"reload"}
        kinds |= {"back"} if screen.place else set()
        kinds |= {"forward"} if screen.place < screen.entries - 1 else set()
        kinds = sorted(kinds)
        (kind,) = self.rng.choices(kinds, [_WEIGHTS[kind] for kind in kinds])
        if "was made with an uploaded" in screen.heading and self.rng.random() < 0.7:
            kind = "upload"
        if kind in ("back", "forward", "reload"):
            self.app.travel(kind)
            return kind, ""
        control = self.rng.choice([control for control in usable if control["kind"] == kind])
        element = self.page.evaluate_handle(f"walked[{control['index']}]").as_element()
        detail = getattr(self, f"_{kind}", self._click)(element, control)
        if kind == "upload" and not control["sidebar"] and detail == files.KNOWLEDGE:
            kind = "knowledge"
        elif control["form"] and kind != "button":
            kind = "form"
        elif kind == "upload" and detail in files.BAD:
            kind = "bad upload"
        return f"{kind} {control['label']}", detail

    def _hurry(self):
        """Click on something else without waiting for the page."""
        choices = self.page.locator('.st-key-nav a, [role="tab"], [role="radio"]:enabled')
        share = self.rng.random()
        return choices.evaluate_all(_CLICK_ONE, share).strip().split("\n")[-1]

    def _click(self, element, control):
        element.evaluate("e => e.scrollIntoView({ block: 'center' })")
        if control["label"] == "Use my own table":
            self.asked = "table"
        if control["kind"] == "toggle":
            element = element.evaluate_handle("e => e.closest('label')").as_element()
            return element.click(position={"x": 8, "y": 10})
        return element.click(force=control["kind"] == "node")

    def _pick(self):
        options = self.page.get_by_role("option")
        options.first.wait_for()
        titles = options.all_text_contents()
        small = [i for i, title in enumerate(titles) if title not in _LARGE]
        own = [i for i in small if titles[i].startswith("Upload a table") or "." in titles[i]]
        chosen = self.rng.choice(small + 2 * own or [0])
        options.nth(chosen).click()
        return titles[chosen]

    def _select(self, element, control):
        self._click(element, control)
        title = self._pick()
        if control["label"] == "Data":
            self.asked = "network" if title == "Upload a network" else "table"
        return title

    def _multiselect(self, element, control):
        if control["value"] and self.rng.random() < 0.4:
            tags = element.evaluate_handle("e => e.parentElement").query_selector_all("button")
            self.rng.choice(tags).click()
            return "removed"
        self._click(element, control)
        title = self._pick()
        self.page.keyboard.press("Escape")
        return title

    def _slider(self, element, control):
        element.press(key := self.rng.choice(["ArrowLeft", "ArrowRight", "Home", "End"]))
        time.sleep(0.25)  # The browser waits for more keys.
        return key

    def _number(self, element, control):
        numbers = ["", "1", "2", "3", "5"]
        element.fill(
            number := self.rng.choice(
                ["40", "200", "500"] if control["label"] == "Rows" else numbers
            )
        )
        element.press("Tab" if control["form"] else "Enter")
        valid = element.evaluate(
            "e => e.validity.valid && e.getAttribute('aria-invalid') !== 'true'"
        )
        if not (valid and number):  # It would stay in the box, unsent.
            self.app.rest()
            if element.evaluate("e => e.isConnected && e.getAttribute('aria-invalid') === 'true'"):
                element.fill(control["value"])
                element.press("Tab")
        return number

    def _text(self, element, control):
        words = self.rng.choice(files.EDGES if control["label"] == "Edges" else ["", "s", "zz"])
        element.fill(words)
        element.evaluate("e => e.blur()")
        return words

    def _upload(self, element, control):
        now = self.screen.settings
        if re.search("made with an uploaded (table|network)", self.screen.heading):
            good = now.file.name
        elif not control["sidebar"]:
            on_causes = self.screen.page == "Causes" and self.screen.method
            good = files.KNOWLEDGE if on_causes else files.TRUTH
        elif self.asked == "network" or now.data == "bif":
            good = files.NETWORK
        else:
            good = self.rng.choice(list(files.tables()))
        name = good if self.rng.random() < 0.75 else self.rng.choice(list(files.BAD))
        with self.app.sending():
            element.set_input_files(
                {"name": name, "mimeType": "text/plain", "buffer": files.everything()[name]}
            )
        return name

    def _plot(self, element, control):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        x, y = (box[a] + box[b] * self.rng.random() for a, b in (("x", "width"), ("y", "height")))
        self.page.mouse.move(x, y, steps=2)
        time.sleep(0.15)
        self.page.mouse.click(x, y)
        time.sleep(0.35)

    def _grid(self, element, control):
        place = {"x": self.rng.choice([170, 265]), "y": 48 + 30 * self.rng.randrange(2)}
        for _ in range(3):  # A click selects the cell, and another opens it.
            element.click(position=place, delay=50)
            time.sleep(0.3)
            if self.page.get_by_role("option").count():
                return self._pick()
        return self.page.keyboard.press("Escape")

    def _player(self, element, control):
        element.press(key := self.rng.choice(["ArrowRight", "ArrowRight", "End", "ArrowLeft"]))
        time.sleep(0.7)  # It tells the server once it has paused.
        return key

    def _download(self, element, control):
        with self.page.expect_download(timeout=60_000) as download:
            self._click(element, control)
        return re.sub(".*[.]", "", download.value.suggested_filename)
