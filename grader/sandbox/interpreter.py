"""Give student code what it has at home: a user with a name, and a stack that starts at its own code."""

import functools
import operator
import os
import sys
from types import FrameType

_USER = "student"
_LARGEST_LIMIT = 2**31 - 1
# Calls through C count towards the limit too, but leave no frame.
_UNSEEN_CALLS = 2

_real_set_limit = sys.setrecursionlimit
_limit = sys.getrecursionlimit()
_own_frames = 0


def install() -> None:
    _name_the_user()
    sys.setrecursionlimit = functools.wraps(sys.setrecursionlimit)(_set_limit)
    sys.getrecursionlimit = functools.wraps(sys.getrecursionlimit)(lambda: _limit)


def start_stack_here() -> None:
    """Let the caller's frame, and those below it, not count towards the limit on recursion."""
    depth = _UNSEEN_CALLS
    frame: FrameType | None = sys._getframe(1)
    while frame:
        depth += 1
        frame = frame.f_back
    discount_frames(depth - _own_frames)


def discount_frames(count: int) -> None:
    """Let this many more frames not count. A negative number takes that back."""
    global _own_frames
    _own_frames += count
    try:  # noqa: SIM105 (`suppress` would cost more than the call that is being made)
        _real_set_limit(min(_limit + _own_frames, _LARGEST_LIMIT))
    except RecursionError:  # The stack is past the lower limit, and is about to unwind.
        pass


def _set_limit(limit: int, /) -> None:
    global _limit
    if not 1 <= operator.index(limit) <= _LARGEST_LIMIT:
        _real_set_limit(limit)  # It raises Python's own error.
    _real_set_limit(min(limit + _own_frames, _LARGEST_LIMIT))
    _limit = limit


def _name_the_user() -> None:
    """Answer questions about the user without the machine's list of users, which a run cannot read."""
    os.environ.update(USER=_USER, LOGNAME=_USER, USERNAME=_USER)
    os.getlogin = lambda: _USER
    if sys.platform == "win32":
        return
    import pwd

    look_up = pwd.getpwuid

    def getpwuid(uid: int, /) -> pwd.struct_passwd:
        if uid != os.getuid():
            return look_up(uid)
        return pwd.struct_passwd((_USER, "x", uid, os.getgid(), _USER, os.environ.get("HOME", ""), "/bin/sh"))

    pwd.getpwuid = getpwuid
