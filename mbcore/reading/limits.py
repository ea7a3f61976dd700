"""The largest table that is read. Within these limits, reading takes less than 4 GB."""

from mbcore.errors import InputError

MAX_COLUMNS = 50_000
MAX_ROWS = 50_000_000
MAX_CELLS = 250_000_000
"""As many as 500 MB of text holds. Longer text, which came compressed, may have half as many."""


def check_width(n_columns: int) -> None:
    """Refuse a table that is too wide."""
    if n_columns > MAX_COLUMNS:
        raise InputError(
            f"The table has more than the limit of {MAX_COLUMNS:,} columns. Keep fewer, "
            "or set the option `transpose` if the variables are in rows."
        )


def check_shape(n_rows: int, n_columns: int, most_cells: int) -> None:
    """Refuse a table that is too large, before it is in memory."""
    check_width(n_columns)
    if n_rows > MAX_ROWS or n_rows * n_columns > most_cells:
        limit = f"{MAX_ROWS:,} rows" if n_rows > MAX_ROWS else f"{most_cells:,} cells"
        raise InputError(
            f"The table has {n_rows:,} rows and {n_columns:,} columns, which is past the limit of "
            f"{limit}. Keep fewer rows or columns."
        )
