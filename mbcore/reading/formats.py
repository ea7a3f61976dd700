"""Tell a file's format from its first bytes, and name those that hold no table we can read."""

from __future__ import annotations

import re

from mbcore.errors import InputError

NO_TABLE = "which cannot be read as a table"
"""Marks the refusals that no option can mend."""

_READABLE = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\0-\x1f]",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\0-\x1f]",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "MATLAB": rb"MATLAB 5\.0 MAT-file",
}
_SAVE = "Save or export the table as CSV or as an Excel workbook."
_OTHERS = {
    rb"%PDF-": ("a PDF document", _SAVE),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": ("a picture", _SAVE),
    rb"MATLAB 7\.3 MAT-file": ("a MATLAB 7.3 file", "Save it again with save(…, '-v7')."),
    rb"\x89HDF": ("an HDF5 file", _SAVE),
    rb"SQLite format 3": ("an SQLite database", _SAVE),
    rb"RD[XA]\d\n|X\n\0\0\0[\x02\x03]": ("an R data file", "Save it with write.csv."),
    rb"\x80[\x04\x05]\x95|\x80[\x02\x03][c}\]]": ("a Python pickle", "Save it with to_parquet."),
    rb"\x93NUMPY": ("a NumPy array", "Save it with numpy.savetxt."),
    rb"ARROW1\0|FEA1\0": ("a Feather file", "Save it as Parquet."),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": ("an archive", "Unpack it first."),
    rb"PK\x03\x04.*?(word/|ppt/|opendocument\.(text|pres))": ("a document or slides", _SAVE),
    rb"\{\\rtf": ("a rich-text document", _SAVE),
}
_OTHER_TEXT = {
    rb"(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|style|div|table)[\s>]"
    rb"|mime-version:": (
        "a web page (HTML)",
        "If it shows the table, open it in a spreadsheet and save that as CSV. If not, download "
        "the data itself.",
    ),
    rb"<\?xml|<\w+( [^<>]*)?>\s*<\w": ("XML", _SAVE),
    rb'[\[\s]*\{\s*("[^"\n]*"\s*:|\})|\[\s*\[|\[\s*\n': ("JSON", _SAVE),
    rb"network\b[^,;{]*\{": ("a Bayesian network", "Load it as a network, to sample rows from it."),
    rb"version https://git-lfs": ("a Git LFS pointer", "Download the file that it points to."),
}
_ARFF = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*@relation\s", re.IGNORECASE)


def format_of(raw: bytes) -> str:
    """Name the format of a file, which is "text" unless its first bytes say otherwise."""
    _refuse(raw[:2000], _OTHERS, re.DOTALL)
    return next((name for name, start in _READABLE.items() if re.match(start, raw)), "text")


def format_of_text(text: bytes) -> str:
    """Say whether UTF-8 text is "ARFF" or "delimited"."""
    _refuse(text[:2000].lstrip(), _OTHER_TEXT, re.IGNORECASE)
    return "ARFF" if _ARFF.match(text) else "delimited"


def _refuse(start: bytes, formats: dict[bytes, tuple[str, str]], flags: int) -> None:
    for signature, (what, remedy) in formats.items():
        if re.match(signature, start, flags):
            raise InputError(f"The file is {what}, {NO_TABLE}. {remedy}")


def damaged(name: str) -> InputError:
    """Build the error for a file that its format's library could not read."""
    return InputError(f"The {name} file is damaged or cut short. Export it again.")
