"""Jobs on an executor, whose workers may not see this machine's files."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from . import _custom, _functions, _jobs
from ._jobs import Job
from ._native import Task

_COMMANDS: dict[str, Any] = {
    "route": _jobs.route,
    "path": _jobs.path,
    "bridge": _jobs.bridge,
    "solve": _custom.job,
    "minimize": _functions.job,
}


def make_job(command: Any, subject: Any, options: dict[str, Any]) -> Job[Any]:
    """`command` is a function such as `lasius.route`, or its name. A dict as the subject holds
    that function's keywords, such as `{"matrix": costs}`."""
    name = getattr(command, "__name__", command)
    if name not in _COMMANDS:
        raise ValueError(f"{name!r} is not one of {', '.join(_COMMANDS)}")
    if isinstance(subject, dict):
        return _COMMANDS[name](**{**options, **subject})  # type: ignore[no-any-return]
    return _COMMANDS[name](subject, **options)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Parcel:
    """A job together with the content of its file."""

    job: Job[Any]
    content: bytes | None

    @staticmethod
    def of(job: Job[Any]) -> Parcel:
        return Parcel(job, Path(job.file).read_bytes() if job.file else None)

    def task(self) -> Task:
        make = self.job.task
        if self.job.file is None or self.content is None or not isinstance(make, partial):
            return make()
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, Path(self.job.file).name)
            copy.write_bytes(self.content)
            task: Task = make.func(copy, *make.args[1:])
            return task

    def measure(self, trial: str) -> str:
        return self.task().measure(trial)
