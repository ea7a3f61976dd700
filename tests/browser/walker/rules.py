"""What must hold after every action. Each rule yields a sentence for each breach."""

import re
from dataclasses import replace
from functools import lru_cache
from io import BytesIO

import mbcore
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.networks.graph_files import read_graph
from mbcore.ui.shell import controls, link
from mbcore.ui.shell.settings import COLUMNS, EXPIRES, OPTIONS, QUIET
from tests.browser.walker import files

OWN = {*COLUMNS, "reading", "truth", "network"}
"""What each table, sheet and network remembers."""
SOURCE = {*OWN, "data", "file", "rows", "seed", "method", "test", *(n for n in OPTIONS if "." in n)}
K = {"method", "dcmb.k_or", "dcmb.k_and"}
USES = {"exclude", "keep", "groups", "time", "lags", "event", "environment"}
ANYTHING = {*SOURCE, *OPTIONS, "page"}

MAY_CHANGE = (
    # By "kind label", the first that matches. "page" is any parameter of the page's own.
    (
        r"(opener|download|link|reload|bad upload|form|button (Stop|Run again|Dismiss|Give up))",
        set(),
    ),
    (r"tab ", {"tab"}),
    (r"select (Data|Sheet)$|upload|button (Use the Alarm|✕ Remove|Read again|Forget my)", SOURCE),
    (r"button Sample from|slider .* → ", {*SOURCE, "page"}),
    (r"button (Start afresh|Load|Seed \d|\d+\. |(Next|All) lesson)|own |node ", ANYTHING),
    (r"button Restore", set(OPTIONS)),
    (r"select Target", {"target", *USES}),
    (r"select Method$", {"method"}),
    (r"number Rows", {"rows"}),
    (r"number Seed", {"seed"}),
    (r"slider (.*k_or|\*\*OR)", K - {"dcmb.k_and"}),
    (r"slider (.*k_and|\*\*AND)", K - {"dcmb.k_or"}),
    (r"plot |button (Use this k|Set k_)", {*K, "page"}),
    (r"segment What is done|select Set to|button Undo", {*COLUMNS, "page"}),
    (r"grid ", {"target", "reading", "file", *USES}),
    (r"select (Groups|Time|Event)|button Not (groups|a series)", USES),
)
"""Any other control may change one setting, or one parameter of its page."""


def differences(before, after):
    """Name the settings, options and page's parameters in which two screens' links differ."""
    old, new = before.settings, after.settings
    names = {n for n in vars(old) if n not in ("options", "pages") and vars(old)[n] != vars(new)[n]}
    names |= {n for n in OPTIONS if old.option(n, "dcmb") != new.option(n, "dcmb")}
    own = set()
    if before.page == after.page:
        own = {n for n in {*before.own, *after.own} if before.own.get(n) != after.own.get(n)}
        own -= {n for n in own if n in QUIET or (n in EXPIRES and n not in after.own and names)}
    return names, own


def only_what_was_touched(action, before, after):
    names, own = differences(before, after)
    allowed = next((may for pattern, may in MAY_CHANGE if re.match(pattern, action)), None)
    if allowed is None:
        if len(names) + len(own) > 1:
            yield f"it changed {sorted(names | own)}"
    elif extra := (names | (set() if "page" in allowed else own)) - allowed:
        yield f"it changed {sorted(extra)}"
    if after.place - before.place > 1:
        yield f"it added {after.place - before.place} entries to the history"


def the_sidebar_shows_the_link(screen):
    now = screen.settings
    shown = {c["label"]: c["value"] for c in screen.controls if c["sidebar"] and c["enabled"]}
    wanted = {
        "Data": now.file.name if now.file else NETWORKS.get(now.data, "Type a network"),
        "Sheet": now.reading.get("sheet"),
        "Rows": str(now.rows),
        "Seed": str(now.seed),
        "Target": now.target,
        "Target: the column to predict": now.target,
        "Exclude": list(now.exclude),
        "Keep": list(now.keep),
        "Use the oracle": now.options.get("test") == "oracle",
    }
    for label, value in wanted.items():
        if shown.get(label, value) != value:
            yield f"{label} shows {shown[label]!r}, and the link says {value!r}"
    if (method := screen.method) is None:
        return
    if not shown.get("Method", "Automatic").startswith("Automatic") and method != now.method:
        yield f"Method shows {method}, and the link says {now.method}"
    for spec in (*COMMON, *METHODS[method].options):
        value, label = now.option(spec.name, method), controls.label_of(spec)
        if label in shown and value != "oracle" and not _same(shown[label], value, spec):
            yield f"{label} shows {shown[label]!r}, and the link says {value!r}"


def _same(shown, value, spec):
    if value is None or shown == "" or isinstance(value, bool | str):
        return shown == ("" if value is None else value)
    half_a_step = 0.026 if (spec.low, spec.high) == (0, 1) else 0
    return abs(float(shown) - value) <= half_a_step


def the_result_is_the_librarys(screen):
    if not screen.result:
        return
    if screen.page == "Explore" and screen.settings.target not in screen.heading:
        yield f"the heading is {screen.heading!r}"
    result = _selected(screen.query, "dcmb" if screen.page == "Tune" else screen.settings.method)
    if result.method != screen.method:
        yield f"the sidebar names {screen.method}, and the library chooses {result.method}"
    ignored = {screen.settings.target, *screen.settings.keep}
    if set(screen.members) - ignored != set(result.features) - ignored:
        yield f"the page has {sorted(screen.members)}, and the library {result.features}"


@lru_cache(256)
def _selected(query, method):
    """Run the library's public functions on what a link says."""
    now, _ = link.read(dict(query), "Explore")
    content = BytesIO(files.everything()[now.file.name]) if now.file else None
    if now.data == "table":
        data = mbcore.read_table(content, **now.reading)
        if now.truth:
            data = data.with_truth(
                read_graph(BytesIO(files.everything()[now.truth.name]), data.names)
            )
    else:
        network = mbcore.parse_network(now.network) if now.network else None
        data = (network or mbcore.load_network(content or now.data)).sample(
            now.rows, now.seed, now.hidden
        )
    columns = {"exclude": now.exclude, "keep": now.keep, "knowledge": now.knowledge, **now.roles}
    if method == "auto":
        method = mbcore.select(data, now.target, **columns).method
    options = {o.name: now.option(o.name, method) for o in (*COMMON, *METHODS[method].options)}
    if options["test"] == "oracle" and (data.truth is None or not METHODS[method].tests):
        options["test"] = "auto"
    return mbcore.select(data, now.target, method, **options, **columns)


class Memory:
    """What was seen before, against which a return is checked."""

    def __init__(self):
        self.by_entry, self.by_link, self.by_source = {}, {}, {}

    def check(self, action, before, after):
        now = after.settings
        if action in ("back", "forward"):
            if (left := self.by_entry.get(after.entry)) and any(found := differences(left, after)):
                yield f"this entry of the history has changed in {sorted(found[0] | found[1])}"
        elif now.source != before.settings.source and re.match(
            "select (Data|Sheet)|upload", action
        ):
            left = self.by_source.get(now.source, now)
            if lost := [name for name in OWN if getattr(left, name) != getattr(now, name)]:
                yield f"it came back with other {lost}"
        if not after.stopped:
            values = {(c["kind"], c["label"]): c["value"] for c in after.controls if not c["form"]}
            values.pop(("text", "Edges"), None)  # Unused, it offers the network typed last.
            seen = self.by_link.setdefault((after.page, after.query), {})
            for control, value in values.items():
                if seen.get(control, value) != value:
                    yield f"{control} was {seen[control]!r} under this link, and is {value!r}"
            seen.update(values)
        if action == "reload" or "button ✕ Remove" in action or action.startswith("hurried"):
            self.by_source.clear()
        self.by_entry[after.entry] = after
        self.by_source[now.source] = replace(now, pages={})
