"""`grader data`: download the real data sets."""

from pathlib import Path

from grader.reporting.terminal import say

from .preparation import chosen


def data(name: str | None, out: Path) -> int:
    assignments = chosen(name, with_generated=False)
    datasets = {each.name: each for assignment in assignments for each in assignment.datasets}
    for dataset in datasets.values():
        if not dataset.url:
            say(f"{dataset.name} cannot be downloaded: put your own copy in {out}.")
        else:
            state = "downloaded" if dataset.download(out) else "already there"
            say(f"{out / dataset.name}: {state}; its checksum is right.")
        if dataset.credit:
            say(f"  {dataset.credit}")
    say(f"Grade with --data {out}" if datasets else "No real data is needed: the course has all of it.")
    return 0
