"""`ends_cleanly` needs some code that ends."""

from classroom import course, grade

PUBLIC = """
run = Script("w.py")
rubric = Rubric("Runs", Question("Q", 4, "", ends_cleanly(run)), Rule("rule", 1, "", ends_cleanly(run)))
"""


def test_an_empty_file_earns_nothing_and_breaks_no_rule(tmp_path):
    work = {"right": "x = 1", "empty": "", "comments": "# To do\n", "broken": "x = ("}
    assignment = course(tmp_path, PUBLIC, {"w.py": "print(1)"})
    graded = grade(tmp_path, {name: {"w.py": code} for name, code in work.items()}, assignment=assignment)
    assert [graded.lost(name) for name in work] == [set(), {"Q"}, {"Q"}, {"Q", "rule"}]
    assert "`w.py` has no code in it." in graded.said("comments")
