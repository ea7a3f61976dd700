"""What a pickled selector keeps of its result."""

from __future__ import annotations

from typing import Any

from mbcore.result import Result


class SavedResult:
    """A `Result` without the training rows: all that `to_dict` has, and `roles` and `via`."""

    def __init__(self, result: Result) -> None:
        self._plain = result.to_dict()
        if not isinstance(self._plain["settings"].get("groups"), str | bool | None):
            del self._plain["settings"]["groups"]  # A label for each row.
        self.roles, self.via, self.features = result.roles, result.via, result.features

    def __repr__(self) -> str:
        return f"<Saved result for {self.target}: {self.selected}>"

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("_plain", ()):
            return self._plain[name]
        raise AttributeError(
            f"A selector that was pickled or cached keeps no training rows, so its result has no "
            f"{name!r}. Fit it again for the whole result."
        )

    def to_dict(self) -> dict[str, Any]:
        return dict(self._plain)
