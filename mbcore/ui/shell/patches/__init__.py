"""Every use of a library's internals, one module to a library.

Each raises if its target is gone, so that an upgrade cannot switch a safeguard off unseen.
`pyproject.toml` caps the versions, and `tests/ui/test_patches.py` checks the effects.
"""

from typing import Any


def internal(owner: object, name: str) -> Any:
    """Return an attribute that the library does not promise, or say that it has gone."""
    if not hasattr(owner, name):
        home = getattr(owner, "__name__", type(owner).__name__)
        raise RuntimeError(
            f"The app depends on {home}.{name}, which this version of the library lacks. "
            "Install the versions in requirements.txt."
        )
    return getattr(owner, name)


def patch(owner: object, name: str, value: object) -> None:
    """Replace an attribute, which must exist: a new one would have no effect."""
    internal(owner, name)
    setattr(owner, name, value)
