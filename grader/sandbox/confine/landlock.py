"""Keep a process to named files. Importing this fails where the kernel has no Landlock."""

import os
from collections.abc import Iterable

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope

_NEVER = AccessFs.EXECUTE | AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.IOCTL_DEV

_abi = landlock.ABIVersion(landlock.get_abi_version())
_FILE_RIGHTS = get_supported_fs(_abi)
_SCOPES = get_supported_scope(_abi)
_RIGHTS = {
    "list": AccessFs.READ_FILE | AccessFs.READ_DIR,
    "read": AccessFs.READ_FILE,
    "write": AccessFs.READ_FILE | AccessFs.WRITE_FILE,
    "execute": AccessFs.READ_FILE | AccessFs.EXECUTE,
    "own": _FILE_RIGHTS & ~_NEVER,
}


def restrict(grants: Iterable[tuple[str, str]]) -> None:
    """Keep this process to the grants, each a right and a path, for good."""
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=_FILE_RIGHTS, scoped=_SCOPES))
    for right, path in grants:
        descriptor = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(allowed_access=_RIGHTS[right], parent_fd=descriptor))
        os.close(descriptor)
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
