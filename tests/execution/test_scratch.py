"""A killed grader's folder is cleared by the next, and no other folder is."""

import subprocess
import sys

from grader.execution.scratch import Scratch

HOLDER = "import sys; from grader.execution.scratch import Scratch; s = Scratch(sys.argv[1]); print(s.path); input()"


def test_a_folder_is_cleared_once_its_grader_is_dead(tmp_path):
    theirs = tmp_path / "kept"
    theirs.mkdir()
    (theirs / "in-use").touch()
    (tmp_path / "grader-runs-link").symlink_to(theirs)
    command = [sys.executable, "-u", "-c", HOLDER, str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        folder = tmp_path / holder.stdout.readline().strip()
        (folder / "work.py").touch()
        own = Scratch(tmp_path)
        assert (folder / "work.py").exists()
        holder.kill()
    Scratch(tmp_path).close()
    assert not folder.exists()
    assert own.path.exists() and (theirs / "in-use").exists()
    own.close()
