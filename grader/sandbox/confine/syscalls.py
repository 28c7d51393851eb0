"""The system calls that student code may make. It is an allow-list, so a new kernel's calls stay shut."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import struct
import termios
from typing import Any

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg

# These reach only the process itself, descriptors that it holds, or paths that Landlock guards.
_HARMLESS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range sendfile
    dup dup2 dup3 pipe pipe2 eventfd2 ftruncate fsync fdatasync fadvise64 getdents getdents64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    link linkat symlink symlinkat mknod mknodat creat
    brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getpriority
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp
    exit exit_group wait4 waitid recvmsg recvfrom getsockname getpeername getsockopt shutdown
"""
# The server needs these; `OneProcessFilter` narrows them in each run.
_NARROWED = "clone kill tgkill prlimit64 prctl seccomp landlock_create_ruleset landlock_add_rule landlock_restrict_self"
# Any other call fails with ENOSYS, on which libc falls back. For these, "not permitted" is the clearer error.
_REFUSED = "socket chmod fchmod fchmodat chown fchown lchown fchownat utimensat truncate"
# An old libseccomp does not know these by name. Calls added since Linux 5.1 have one number on all common processors.
_NUMBERS = {
    "close_range": 436,
    "faccessat2": 439,
    "landlock_create_ruleset": 444,
    "landlock_add_rule": 445,
    "landlock_restrict_self": 446,
}
_UNKNOWN = -1

# Not F_SETOWN, which signals other processes, nor leases, which hold them up.
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
# A run may change these for itself. The kernel lets it raise none past what the sandbox has set.
_HARMLESS_LIMITS = (
    resource.RLIMIT_AS,
    resource.RLIMIT_CORE,
    resource.RLIMIT_DATA,
    resource.RLIMIT_NOFILE,
    resource.RLIMIT_RSS,
    resource.RLIMIT_STACK,
)
_LIMIT_COUNT = 16
_CLONE_THREAD = 0x10000
_SOCKET_TYPE = 0xF
_INT = 0xFFFFFFFF

_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_ANY_PID = 0x7A5B3C1D  # Stands for a run's process in the compiled filter. No real one is as high.


def allow_only_the_harmless(may_execute: bool) -> None:
    """Hold this process and all its children to the allow-list.

    With `may_execute` a process can become another program, which is held to the same rules.
    """
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for name in f"{_HARMLESS} {_NARROWED}".split():
        _add_if_known(rules, ALLOW, name)
    for name in _REFUSED.split():
        _add_if_known(rules, ERRNO(errno.EPERM), name)
    rules.add_rule(ALLOW if may_execute else ERRNO(errno.EPERM), "execve")
    for name, commands in (("fcntl", (*_FCNTL, fcntl.F_GETLK)), ("ioctl", _IOCTL)):
        for command in commands:
            rules.add_rule(ALLOW, name, _int_is(1, command))

    # A real lock on a library's file could hold up other processes. A run is one process and nobody else uses its
    # folder, so it would get each lock that it asks for there, and it is told that it has.
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(ERRNO(0), "fcntl", _int_is(1, command))
    rules.add_rule(ERRNO(0), "flock")

    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))

    # A pair of stream sockets, which asyncio needs, can reach only each other. A datagram socket could name another.
    rules.add_rule(ALLOW, "socketpair", _int_is(0, socket.AF_UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    rules.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))
    rules.add_rule(ERRNO(errno.ENOTSUP), "listxattr")  # The answer that `shutil.copy2` accepts.
    rules.load()


class OneProcessFilter:
    """Allows threads but no second process, so that every cap is exact and nothing can outlive the run.

    The server compiles it once, and each run puts in its own process id.
    """

    def __init__(self) -> None:
        rules = seccomp.SyscallFilter(ALLOW)
        refuse = ERRNO(errno.EPERM)
        rules.add_rule(refuse, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
        for name, signal_argument in (("kill", 1), ("tgkill", 2)):
            rules.add_rule(refuse, name, Arg(0, NE, _ANY_PID))
            # So a SIGKILL always comes from outside, and the grader may take it for the machine's fault.
            rules.add_rule(refuse, name, _int_is(signal_argument, signal.SIGKILL))
        rules.add_rule(refuse, "prlimit64", Arg(0, NE, 0))
        for limit in range(_LIMIT_COUNT):
            if limit not in _HARMLESS_LIMITS:
                rules.add_rule(refuse, "prlimit64", _int_is(1, limit), Arg(2, NE, 0))
        rules.add_rule(refuse, "prctl")
        rules.add_rule(refuse, "seccomp")

        reading, writing = os.pipe()
        with open(reading, "rb") as source:  # noqa: PTH123
            with open(writing, "wb") as sink:  # noqa: PTH123
                rules.export_bpf(sink)
            self._program = source.read()
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl
        self._prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong)

    def load(self) -> None:
        program = self._program.replace(struct.pack("I", _ANY_PID), struct.pack("I", os.getpid()))
        address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
        sock_fprog = struct.pack("HP", len(program) // _INSTRUCTION_BYTES, address)
        if self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, sock_fprog, 0, 0):
            raise OSError(ctypes.get_errno(), "could not load the seccomp filter")


def _add_if_known(rules: Any, action: int, name: str) -> None:
    """Add a rule to the allow-list. A call that this libseccomp cannot name stays shut."""
    number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)
    if number < 0:
        number = _NUMBERS.get(name, number)
    if number != _UNKNOWN:
        rules.add_rule(action, number)


def _int_is(position: int, value: int) -> Any:
    """Return the condition that an argument of C's type `int`, whose upper bits the kernel ignores, has a value."""
    return Arg(position, MASKED_EQ, _INT, value)
