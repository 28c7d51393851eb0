"""A written answer may be a picture that was pasted into the notebook, such as a photo of a derivation."""

import base64
import io
import json

from classroom import course, grade, ipynb
from PIL import Image
from tabs import ChromiumTab, served

PUBLIC = """
work = Notebook("w.ipynb", {"Q1": "question 1", "Q2": "question 2"})
rubric = Rubric("Proofs", Question("Q1", 4, "Proof", manual("Q1", work)))
"""


def photo(width):
    Image.new("RGB", (width, 5)).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


def attached(width):
    """Jupyter calls every pasted picture `image.png`."""
    link = "md ![image.png](attachment:image.png)"
    notebook = json.loads(ipynb("md ## Question 1", link, "md ## Question 2", link))
    notebook["cells"][1]["attachments"] = {"image.png": {"image/png": photo(width)}}
    notebook["cells"][3]["attachments"] = {"image.png": {"image/png": photo(99)}}
    return {"w.ipynb": json.dumps(notebook)}


def inline(width):
    """Colab keeps it in the text."""
    return {"w.ipynb": ipynb("md ## Question 1", f"md ![image.png](data:image/png;base64,{photo(width)})")}


def test_the_marker_sees_each_picture_and_different_ones_are_not_marked_together(tmp_path, browser):
    assignment = course(tmp_path, PUBLIC, {"w.ipynb": ipynb("md ## Question 1", "md By induction.")})
    students = {"ada": attached(11), "bo": attached(12), "cy": inline(13), "di": inline(14)}
    graded = grade(tmp_path, students, assignment=assignment)
    widths = []
    with served(graded.out) as [address]:
        tab = ChromiumTab(browser, address).begin()
        for _ in students:
            picture = tab.page.locator("#answer img")
            widths.append(picture.evaluate("async image => { await image.decode(); return image.naturalWidth }"))
            tab.press("j")
    assert sorted(widths) == [11, 12, 13, 14]
