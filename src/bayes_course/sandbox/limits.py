"""What one answer may use."""

from dataclasses import dataclass

WAYS_OUT = (
    "Students' code can't be confined here ({}). Grade on Linux 5.13 or later with Landlock and "
    "libseccomp, in WSL 2, or in a Linux container; or pass --unconfined to run it with your own "
    "rights."
)


@dataclass(frozen=True)
class Limits:
    seconds: float = 5  # of processor time or of waiting, for all the cases of one exercise
    memory_mb: int = 1024
    output_mb: float = 4  # of returned values; printing is dropped as it arrives
    disk_mb: int = 64
    files: int = 1000
    threads: int = 16
    confined: bool = True
