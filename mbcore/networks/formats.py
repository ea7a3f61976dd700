"""Read a network file: BIF by our own parser, and Hugin, GeNIe and XMLBIF by pgmpy's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from mbcore.errors import InputError
from mbcore.networks.bif import is_bif, parse_bif
from mbcore.networks.declared import assembled, declared_states
from mbcore.networks.network import Network
from mbcore.reading.files import Source, read_text

SUFFIXES = ("bif", "net", "xdsl", "xml", "xmlbif")
"""The usual endings of network files. The format itself is told from the content."""
MAX_CHARACTERS = 20 << 20

_HUGIN_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"|%[^\n]*')
_HUGIN_BLOCK = re.compile(
    r"((?:\b(?:discrete|continuous) )?\b(?:node|potential|decision|utility)\b[^{}=]*)\{([^{}]*)\}"
)


def network_text(source: Source) -> str:
    """Return the text of a network or graph file that is within the limit."""
    text = read_text(source)
    if len(text) > MAX_CHARACTERS:
        raise InputError("The file is larger than the limit of 20 MB. Use a smaller network.")
    return text


def read_network(source: Source) -> Network:
    """Read a network in any of the formats."""
    named = source if isinstance(source, str | Path) else getattr(source, "name", "")
    text = network_text(source)
    if parse := parser_of(text):
        return parse(text, Path(str(named)).name.split(".")[0] or "Your network")
    raise InputError(
        "The file is not BIF, Hugin (.net), GeNIe (.xdsl) or XMLBIF. Check that it is the right "
        "file, or save the network in one of these formats."
    )


def parser_of(text: str) -> Callable[[str, str], Network] | None:
    """Return the function that reads this text with a title, or None if it is no network."""
    if text.lstrip().startswith("<"):
        root = re.search(r"<(smile|BIF)[\s>]", text)
        return None if root is None else _genie if root[1] == "smile" else _xmlbif
    if is_bif(text):
        return parse_bif
    return _hugin if re.search(r"\bnode\s+\w+\s*\{[^{}]*?\bstates\s*=", text) else None


@contextmanager
def _reading(form: str) -> Iterator[None]:
    """Turn the errors with which pgmpy meets a faulty file into ours."""
    try:
        yield
    except InputError:
        raise
    except ElementTree.ParseError as error:
        raise InputError(f"The {form} file is damaged or cut short: {error}.") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            f"The {form} file is faulty: each node needs its states, and a table with a number "
            "for each state and each combination of its parents' states. Save it again."
        ) from None


def _assembled(title: str, names: list[str], reader: Any, tables: dict[str, Any]) -> Network:
    """Build from what pgmpy read: tables with a row for each state."""
    states = declared_states((name, reader.variable_states[name]) for name in names)
    parents = reader.variable_parents
    families = ((name, parents[name], np.array(x, dtype=float).T) for name, x in tables.items())
    return assembled(title, states, families)


def _tidy_xml(text: str) -> ElementTree.Element:
    """Parse XML, with single spaces in its text: pgmpy would keep line breaks in names."""
    root = ElementTree.fromstring(text.lstrip())
    for element in root.iter():
        element.text = " ".join((element.text or "").split())
    return root


def _xmlbif(text: str, title: str) -> Network:
    from pgmpy.readwrite import XMLBIFReader

    with _reading("XMLBIF"):
        root = _tidy_xml(text)
        reader = XMLBIFReader(string=ElementTree.tostring(root, "unicode"))
        return _assembled(title, reader.variables, reader, reader.variable_CPD)


def _genie(text: str, title: str) -> Network:
    from pgmpy.readwrite import XDSLReader

    with _reading("GeNIe"):
        root = _tidy_xml(text)
        for node in root.iterfind("nodes/*"):  # pgmpy passes over all but tables, without a word.
            if node.tag == "deterministic":
                states = [state.get("id") for state in node.iterfind("state")]
                results = node.findtext("resultingstates", "").split()
                ones = (str(int(result == state)) for result in results for state in states)
                node.tag, ElementTree.SubElement(node, "probabilities").text = "cpt", " ".join(ones)
            if node.tag != "cpt":
                raise _not_a_table(node.get("id", ""), node.tag)
        reader = XDSLReader(string=ElementTree.tostring(root, "unicode"))
        return _assembled(title, reader.variables, reader, reader.variable_CPD)


def _hugin(text: str, title: str) -> Network:
    """pgmpy knows neither Hugin's comments nor its strings, so it gets each string as a number."""
    from pgmpy.readwrite import NETReader

    class Reader(NETReader):
        def get_states(self) -> dict[str, list[str]]:  # Its own reads the file again for each node.
            listed = (found.statenames for found in self.state_expr.search_string(self.network))
            named = ([strings.get(s, s) for s in states] for states in listed)
            return dict(zip(self.variable_names, named, strict=True))

    def numbered(token: re.Match[str]) -> str:
        if token[1] is None:
            return ""
        strings[key := f"#{len(strings)}"] = re.sub(r"\\(.)", r"\1", token[1])
        return f" {key} "

    strings: dict[str, str] = {}
    blocks = []
    for head, body in _HUGIN_BLOCK.findall(" ".join(_HUGIN_TOKEN.sub(numbered, text).split())):
        kind, _, name = head.removeprefix("discrete ").replace("(", " (").partition(" ")
        if kind not in ("node", "potential"):
            raise _not_a_table(name.split()[-1] if name.split() else "", kind)
        needed = re.findall(r"(?:^|(?<=[ ;]))(?:states|data) ?=[^;]*;", body)
        blocks.append(f"{kind} {name.strip()} {{ {''.join(needed)} }}\n")
    with _reading("Hugin"):
        reader = Reader(string="".join(blocks))
        return _assembled(title, reader.variable_names, reader, reader.variable_cpds)


def _not_a_table(name: str, kind: str) -> InputError:
    return InputError(
        f"The node {name!r} is of the kind {kind!r}. Only chance nodes with a full probability "
        "table can be read: convert it to one, or remove it."
    )
