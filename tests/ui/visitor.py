"""A visitor without a browser, who finds controls by their labels."""

from streamlit.testing.v1 import AppTest

from mbcore.paths import site
from mbcore.ui.shell.navigation import PAGES


class Visitor:
    def __init__(self, page="Explore", **query):
        self.app = AppTest.from_file(str(site() / "app.py"), default_timeout=120)
        self.app.query_params.update({"v": "2", **query} if query else {})
        self.go(page)

    def go(self, page):
        return self._ran(self.app.switch_page(PAGES[page][0]))

    def _ran(self, changed):
        changed.run()
        assert not self.app.exception, self.app.exception[0].value
        return self

    def control(self, label):
        kinds = ("selectbox", "multiselect", "slider", "select_slider", "number_input", "toggle")
        kinds += ("button_group", "text_area", "button")
        return next(c for kind in kinds for c in self.app.get(kind) if label in c.label)

    def set(self, label, value):
        return self._ran(self.control(label).set_value(value))

    def press(self, label):
        return self._ran(next(b for b in self.app.button if label in b.label).click())

    def upload(self, name, content, kind="table"):
        if kind != "truth" and "hash" not in self.link:
            self.set("Data", kind)
        place = self.app.main if kind == "truth" else self.app.sidebar
        return self._ran(place.file_uploader[0].set_value((name, content, "text/plain")))

    @property
    def settings(self):
        return self.app.session_state["mb.settings"]

    @property
    def link(self):
        return dict(self.app.query_params)

    @property
    def words(self):
        """All that the page says, without Markdown's escapes."""
        kinds = ("markdown", "caption", "info", "warning", "error")
        said = [element.value for kind in kinds for element in self.app.get(kind)]
        said += [e.proto.body for e in self.app.get("html") if "<style>" not in e.proto.body]
        return " ".join(said).replace("\\", "").replace("\u2060", "").replace("**", "")
