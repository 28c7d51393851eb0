"""What a marker reads has no student's name in it when names are hidden, and is about the student."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.platforms import Person
from grader.reporting.names import MASK, ClassNames, Mask
from grader.review.wording import about_student

CLASSMATES = ClassNames([Person(name="Omar Haddad"), Person(name="陈静")])


def masked(text, name, student="s1", **person):
    return Mask(student, Person(name=name, **person), [], CLASSMATES).text(text)


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Li Wu", "# Li Wu, WU LI, li_wu, LiWu", "# *, *, *_*, *"),
        ("Ng Bo", "by ng", "by *"),
        ("王伟", "作者王伟写的, 王 伟", "作者*写的, *"),
        ("王小明", "小明的作业", "*的作业"),
        ("김민준", "김민준의 과제", "*의 과제"),
        ("Иван Петров", "ПЕТРОВ иван", "*"),
        ("प्रिया शर्मा", "नाम: प्रिया शर्मा", "नाम: *"),
        ("محمد علي", "# محمد", "# *"),
        ("Ann McDonald", "McDonald, Mcdonald and MCDONALD", "*, * and *"),
        ("Priya Patel", "priya patel, patelpriya, ppatel, priyap", "*, *, *, *"),
        ("Priya Patel", "hwPriyaV2.py hw1priyapatelfinal", "hw*V2.py hw1*final"),
        ("Priya Patel", r"/Users/pp99/a C:\Users\PP\a /home/pp/a", r"/Users/*/a C:\Users\*\a /home/*/a"),
        ("José Núñez", "Jose Nunez, " + unicodedata.normalize("NFD", "José!"), "*, *!"),
        ("Jose Nunez", "José Núñez", "*"),
        ("Søren Müller-Weiß", "Soren, Soeren, Mueller, Muller, WEISS", "*, *, *, *, *"),
        ("Seán O’Brien", "OBrien, sean", "*, *"),
        ("Jane Doe", "j.doe@example.edu; a.doe@", "*; a.*@"),
        ("Will Long", "Will Long; will long; long.py", "*; *; *.py"),
        ("Jane Doe", "Omar Haddad, haddad_omar and 陈静 helped", "*, * and * helped"),
    ],
)
def test_every_spelling_is_hidden(name, text, left):
    assert masked(text, name).replace(f"{MASK} {MASK}", MASK).replace(MASK, "*") == left


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Will Long", "It will take long to converge."),
        ("Li Wu", "The list is linear."),
        ("Ann Lee", "annotate(sleep); w = X.T@y; X@self.w; A@np.ones(3)"),
        ("王伟", "伟大的国王们"),
    ],
)
def test_other_words_stay(name, text):
    assert masked(text, name) == text


def test_other_names_numbers_and_the_id_are_hidden():
    person = {"other_names": ("Wei", "Wang", "Vincent"), "number": "20231234", "username": "ww42"}
    assert masked("Vincent wang a20231234 WW42", "王伟", **person) == f"{MASK} {MASK} a{MASK} {MASK}"
    assert masked("Ada Byron is right", "", student="ada_byron") == f"{MASK} {MASK} is right"
    assert masked("That is right.", "", student="01-right") == "That is right."


@given(st.text(max_size=30), st.text(max_size=12))
def test_any_name_is_hidden_in_any_text_and_markup_stays_whole(text, name):
    mask = Mask("s1", Person(name=f"{name} Zxqv"), [], CLASSMATES)
    assert "zxqv" not in mask.text(f"{text} Zxqv {text}").lower()
    assert mask.html('<p id="Zxqv">&lt;Zxqv&gt;</p>') == f'<p id="Zxqv">&lt;{MASK}&gt;</p>'


def test_findings_are_about_the_student_and_their_work_is_quoted_as_it_is():
    said = "<h4>You printed</h4> Your code gave you <code>you</code>, not yours.<pre>Your turn</pre> youth"
    wanted = "<h4>They printed</h4> Their code gave them <code>you</code>, not theirs.<pre>Your turn</pre> youth"
    assert about_student(said) == wanted
