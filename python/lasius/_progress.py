"""One line on standard error that rewrites itself."""

import sys
import time
from types import TracebackType

_QUIET_AT_FIRST = 0.5
_INTERVAL = 0.2


class ProgressLine:
    def __init__(self, wanted: bool | None) -> None:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._on = watched if wanted is None else wanted
        self._due = time.monotonic() + (0 if wanted else _QUIET_AT_FIRST)
        self._width = 0

    def is_due(self) -> bool:
        return self._on and time.monotonic() >= self._due

    def show(self, text: str) -> None:
        if self.is_due():
            self._due, self._width = time.monotonic() + _INTERVAL, max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
