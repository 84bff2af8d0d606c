"""Take from a process all that a student's answer has no need of. Linux only, and irreversible.

Landlock decides which files it can open, seccomp which system calls it can make at all, and
resource limits how much it can take.
"""

import ctypes
import errno
import fcntl
import os
import resource
import struct
import sys
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock, get_abi_version

from ..files import MB
from .limits import Limits

_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
/etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu"""

# Nothing here opens a socket, starts a program or a process, sends a signal, or changes a limit.
_CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
copy_file_range stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
rename renameat renameat2 ftruncate fsync fdatasync umask mmap munmap mremap mprotect madvise brk
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer futex rseq
set_robust_list set_tid_address sched_yield sched_getaffinity getcpu poll ppoll select pselect6
nanosleep clock_nanosleep pause clock_gettime clock_getres gettimeofday time times getrusage
getrandom getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrlimit exit
exit_group"""
# Landlock doesn't cover a file's mode or dates. These do nothing, so that copying a file works.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat"
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _BPF_INSTRUCTION_BYTES = 22, 2, 8


class Confinement:
    """Prepared once in the fork server, and entered by each worker."""

    def __init__(self, data: Path, secrets: list[Path]) -> None:
        get_abi_version()  # raises if this kernel has no Landlock
        python = [Path(entry) for entry in sys.path if entry]
        python += [Path(sys.base_prefix, "lib"), Path(__file__).parents[1]]
        roots = {p.resolve() for p in [*python, *map(Path, _SYSTEM.split())] if p.exists()}
        rules = [rule for root in [*roots, data] for rule in _around(root, secrets)]
        self._filter = _CompiledFilter(_system_calls())
        self._files = Landlock(strict=False)  # each worker adds to its own copy of this
        self._files.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        for path, access in rules:
            self._files.add_path_rule(path, access=access)

    def enter(self, scratch: Path, limits: Limits, in_use: int) -> None:
        """`in_use` is the bytes of memory that the process has already."""
        memory = in_use + limits.memory_mb * MB
        for kind, most in (
            (resource.RLIMIT_DATA, memory),
            (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
            (resource.RLIMIT_NOFILE, 128),
            (resource.RLIMIT_CORE, 0),
            (
                resource.RLIMIT_CPU,
                int(limits.process_seconds) + 60,
            ),  # should the watchdog be killed
        ):
            hard = resource.getrlimit(kind)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(kind, (most, most))
        self._files.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER).apply()
        self._filter.load()


class _CompiledFilter:
    """A seccomp filter, compiled once. libseccomp's own `load` compiles it in every worker."""

    def __init__(self, calls: seccomp.SyscallFilter) -> None:
        with tempfile.TemporaryFile() as file:
            calls.export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        instructions = len(code) // _BPF_INSTRUCTION_BYTES
        self._sock_fprog = struct.pack("HP", instructions, ctypes.addressof(self._code))
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl

    def load(self) -> None:
        """This needs the no_new_privs flag, which applying Landlock has set."""
        if self._prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), self._sock_fprog):
            raise OSError(ctypes.get_errno(), "seccomp refused the filter")


def _around(path: Path, secrets: list[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """Rules to read all of `path` except the secrets in it. Landlock itself can only allow."""
    if path in secrets or not path.exists():
        return
    if not path.is_dir():
        yield path, AccessFs.READ_FILE
    elif not any(secret.is_relative_to(path) for secret in secrets):
        yield path, AccessFs.READ_FILE | AccessFs.READ_DIR
    else:
        yield path, AccessFs.READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, secrets)


def _system_calls() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, position: int, value: int, mask: int = 2**32 - 1) -> None:
        calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, value))

    for name in _CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    for name in _IGNORED.split():
        calls.add_rule(seccomp.ERRNO(0), name)
    for name in ("listxattr", "llistxattr", "flistxattr"):
        calls.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    # Before Linux 6.2, Landlock let a file that was opened for reading be emptied.
    for name, position in (("open", 1), ("openat", 2)):
        allow(name, position, 0, os.O_TRUNC)
        allow(name, position, os.O_WRONLY, os.O_ACCMODE)
        allow(name, position, os.O_RDWR, os.O_ACCMODE)
    allow("sched_setaffinity", 0, 0)  # its own; OpenMP aborts without this
    allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # libc then uses clone
    calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading only
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD", "F_DUPFD_CLOEXEC"):
        allow("fcntl", 1, getattr(fcntl, command))
    for command in ("TCGETS", "FIOCLEX", "FIONCLEX", "FIONBIO"):
        allow("ioctl", 1, getattr(termios, command))
    return calls
