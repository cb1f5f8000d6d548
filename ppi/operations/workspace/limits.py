"""What a server accepts."""

from ppi.core.errors import LimitError
from ppi.core.memory import default_memory_limit
from ppi.core.options import Options, option

MEBIBYTE = 2**20


class Limits(Options):
    max_upload_mb: float = option(4096.0, "The largest upload, in MiB.", above=0)
    max_storage_mb: float = option(102400.0, "The most that the store may hold, in MiB.", above=0)
    max_queue: int = option(1000, "The most jobs that may be queued or running.", at_least=1)
    max_job_memory_mb: float | None = option(
        None,
        "The memory that all work shares, in MiB. Default: half the machine's, or its cgroup's.",
        above=0,
    )
    max_loaded_mb: float | None = option(
        None,
        "The memory for keeping models loaded, in MiB. Default: a quarter of all, up to 4,096.",
        above=0,
    )
    max_job_seconds: float = option(86400.0, "The longest that one job may run.", above=0)

    def check_upload(self, size: int) -> None:
        if size > self.max_upload_mb * MEBIBYTE:
            raise LimitError(f"An upload may have {self.max_upload_mb:,g} MiB at most.")

    def check_queue(self, length: int) -> None:
        if length > self.max_queue:
            raise LimitError(f"The queue holds {self.max_queue:,} jobs at most. Try again later.")

    @property
    def job_memory_bytes(self) -> int:
        given = self.max_job_memory_mb
        return default_memory_limit() if given is None else int(given * MEBIBYTE)
