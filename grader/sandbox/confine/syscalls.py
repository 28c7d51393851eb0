"""The system calls that student code may make. It is an allow-list, so a new kernel's calls stay shut."""

import errno
import fcntl
import os
import signal
import termios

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
    exit exit_group wait4 waitid recvmsg recvfrom getsockname getsockopt
"""
# The server needs these; `keep_to_one_process` narrows them in each run.
_NARROWED = "clone kill tgkill prlimit64 prctl seccomp landlock_create_ruleset landlock_add_rule landlock_restrict_self"
# Any other call fails with ENOSYS, on which libc falls back. For these, "not permitted" is the clearer error.
_REFUSED = "socket socketpair chmod fchmod fchmodat chown fchown lchown fchownat utimensat truncate"
# Not F_SETOWN, which signals other processes, nor leases and locks, which hold them up.
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_CLONE_THREAD = 0x10000
_INT = 0xFFFFFFFF


def allow_only_the_harmless(may_execute: bool) -> None:
    """With `may_execute` a process can become another program, which is held to the same rules."""
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for name in f"{_HARMLESS} {_NARROWED}".split():
        rules.add_rule(ALLOW, name)
    rules.add_rule(ALLOW if may_execute else ERRNO(errno.EPERM), "execve")
    for name in _REFUSED.split():
        rules.add_rule(ERRNO(errno.EPERM), name)
    for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, MASKED_EQ, _INT, command))
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    rules.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))
    rules.add_rule(ERRNO(errno.ENOTSUP), "listxattr")  # The answer that `shutil.copy2` accepts.
    rules.load()


def keep_to_one_process() -> None:
    """Allow threads but no second process, so that every cap is exact and nothing can outlive the run."""
    rules, refuse = seccomp.SyscallFilter(ALLOW), ERRNO(errno.EPERM)
    rules.add_rule(refuse, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    for name, number in (("kill", 1), ("tgkill", 2)):
        rules.add_rule(refuse, name, Arg(0, NE, os.getpid()))
        # So a SIGKILL always comes from outside, and the grader may take it for the machine's fault.
        rules.add_rule(refuse, name, Arg(number, MASKED_EQ, _INT, signal.SIGKILL))
    rules.add_rule(refuse, "prlimit64", Arg(0, NE, 0))
    rules.add_rule(refuse, "prlimit64", Arg(2, NE, 0))
    rules.add_rule(refuse, "prctl")
    rules.add_rule(refuse, "seccomp")
    rules.load()
