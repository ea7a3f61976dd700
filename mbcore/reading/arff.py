"""Turn Weka's ARFF into delimited text, with the reader that scikit-learn keeps for OpenML."""

from __future__ import annotations

import io
import re

from sklearn.externals import _arff

from mbcore.errors import InputError
from mbcore.reading.dialect import tabbed
from mbcore.reading.limits import MAX_CELLS, check_shape

# That reader knows no dates, and cuts the fractions off what is declared as an integer.
_AS_TEXT = re.compile(
    r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)(?:date|integer|real|numeric)\b.*""",
    re.IGNORECASE,
)


def arff_text(text: bytes) -> tuple[bytes, dict[str, str]]:
    """Return the cases under a row of names, and the type of each nominal attribute of numbers."""
    file = io.BytesIO(text)
    try:
        content = _arff.load(
            (_declared(line.decode()) for line in file), return_type=_arff.DENSE_GEN
        )
        names = [name for name, _ in content["attributes"]]
        check_shape(text.count(b"\n") - len(names), len(names), MAX_CELLS // 2)
        table = tabbed([names], (["?" if x is None else x for x in row] for row in content["data"]))
    except InputError:
        raise
    except (_arff.ArffException, ValueError):
        line = text.count(b"\n", 0, file.tell() - 1) + 1
        raise InputError(
            f"Line {line} of the ARFF file cannot be read: a row does not match the attributes, a "
            "value is not declared, or an attribute is relational. Mend it, or save it as CSV."
        ) from None
    coded = [
        name
        for name, values in content["attributes"]
        if isinstance(values, list) and all(re.fullmatch(r"[-+.\d]+", x or "0") for x in values)
    ]
    return table, dict.fromkeys(coded, "category")


def _declared(line: str) -> str:
    if not line.lstrip().startswith("@"):
        return line
    return _AS_TEXT.sub(r"\1string", re.sub(r"\s+", " ", line, count=1 + line[0].isspace()))
