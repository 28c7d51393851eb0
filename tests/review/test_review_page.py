"""A whole class through `grader review`, how answers are shown, and what the server refuses."""

import contextlib
import html.parser
import http.client
import json
import re
import shutil
from urllib.parse import quote, urlsplit

import pytest
from essays import ADA, ATTACK, BO, CLASS, CY, DI, week_in, work
from hand_marking import give
from hypothesis import given
from hypothesis import strategies as st
from tabs import ChromiumTab, served

from grader.gradebook import Store
from grader.gradebook.hand_marks import Decision
from grader.reporting.prose import rendered
from grader.review.queues import Queues


def watched(browser, address):
    """Open a tab, and list the hosts that it asks and the dialogs that it opens."""
    tab, events = ChromiumTab(browser, address).begin(), []
    tab.page.on("request", lambda request: events.extend(re.findall(r"^https?://([^:/]+)", request.url)))
    tab.page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
    return tab, events


@pytest.fixture
def week(tmp_path, tmp_path_factory):
    return week_in(tmp_path, tmp_path_factory)


def test_a_class_is_marked_from_the_keyboard_and_the_totals_follow(browser, week):
    (week.out.parent / "download.zip").unlink()
    shutil.rmtree(week.out.parent / "reference")
    with served(week.out) as [address]:
        tab, events = watched(browser, address)
        assert (tab["#who"], tab["#left"]) == ("Ada Byron and 1 more", "4 left, 3 different")
        assert tab.page.locator("#answer math msup").count() == 1
        assert "2*3*4" in tab["#answer .prose"] and "The model answer." in tab["#reference"]
        tab.press("6", "Enter")
        assert "from 0 to 5" in tab["#problem"]
        tab.press("Escape", "4,5", "Enter")
        assert [week.result(student)["score"] for student in (ADA, BO)] == [10.5, 2.5]

        assert ATTACK.partition(" $")[0] in tab["#answer .prose"]
        tab.press("a", "Off the point.", "Tab", "-3", "Enter", "Enter")
        assert "Di Eze" in tab["#answer"]
        tab.press("h")
        assert not re.search("Eze|Byron|Dunn", tab["body"])
        tab.press("h", "q", "c", "Why 1+1?", "Control+Enter")
        assert week.question(DI, "why")["messages"] == ["Off the point.", "Why 1+1?"]
        tab.page.click("#comments >> text=Edit")
        tab.page.fill("#editor [name=points]", "-4")
        tab.press("Enter")
        assert [week.question(student, "why")["score"] for student in (CY, DI)] == [1, 1]

        tab.press("n")
        assert tab["#beside-points"] == "The checks gave 2 of the other 2."
        tab.press("f", "n", "f", "f")
        assert ATTACK in tab["#answer .source"]
        tab.press("0", "j", "f", "n")
        pdf = tab.page.request.get(tab.page.locator("#answer iframe").evaluate("frame => frame.src"))
        assert (pdf.headers["content-type"], pdf.body()) == ("application/pdf", work()["report.pdf"])
        assert urlsplit(address).query.removeprefix("token=") not in pdf.url
        tab.press("3", "Enter")
        assert (tab["#left"], tab["#class-total"]) == ("All is marked.", "4 of 4 students complete · mean 12.25")

        tab.click("#marks >> text=sum")
        tab.press("3.5", "Enter")
        assert "needs a reason" in tab["#problem"]
        tab.press("By luck.", "Enter", "b")
        assert tab["#total"] == "Total 18 of 20" and tab["#who"] == "Ada Byron"
        assert "The automatic mark was 4. By luck." in week.page(ADA)
        tab.press("x")
        assert tab["#total"] == "Total 18.5 of 20"
        assert set(events) == {"127.0.0.1"} and not tab.js("window.errors")
        tab.page.close()
    assert week.scores() == {ADA: "18.5", BO: "10.5", CY: "9", DI: "11"}
    assert set(week.scores("pending").values()) == {"0"}
    assert not list(week.out.glob("gradebook.sqlite-*")), "the one file must hold everything"

    with contextlib.closing(browser.new_page()) as page:
        page.goto((week.out / "index.html").as_uri())
        assert page.locator(".spread b").all_inner_texts() == ["", "", "", "", "1", "2", "", "", "", "1"]
        assert page.locator("#rate-sum td").all_inner_texts()[1:] == ["25%", "1 / 4"]
        assert page.locator(".shared a").all_inner_texts() == [CY, DI]
        assert "1 student" in page.inner_text(".mistakes")
        assert page.locator("#waiting").count() == 0
        page.fill(".tools input", "chen")
        assert page.locator(".sortable tbody tr:visible td").all_inner_texts()[:4] == ["10.5", "0", "2", "14.5"]


def test_namesakes_can_be_told_apart_and_found_by_id(browser, week):
    roster = week.out.parent / "roster.csv"
    roster.write_text(f"folder,name\n{CY},Wei Li\n{DI},Wei Li\n")
    with served(week.grade("--roster", roster).out) as [address]:
        tab = ChromiumTab(browser, address).begin()
        tab.press("/", "14-7", "Enter")
        assert tab["#who"] == f"Wei Li ({DI})"
        tab.press("2", "Enter", "h")
        assert "-7" not in tab["#groups"]
        tab.page.close()
    assert [week.scores("why")[student] for student in (CY, DI)] == ["", "2"]


def test_a_page_is_sent_only_what_has_changed(week):
    with Store.open(week.out) as store:
        queues = Queues(store)
        first = queues.queue("why", 0, False)
        give(store, CY, "why", Decision(3))
        marked = queues.queue("why", first.revision, False)
        assert (len(first.answers), list(marked.answers), marked.answers[CY].decision) == (4, [CY], Decision(3))
        week.download({name: CLASS[name] for name in ("Ada Byron", "Cy Dunn")})
        week.grade()
        assert [id for id, listed in queues.queue("why", marked.revision, False).answers.items() if not listed] == [
            DI,
            BO,
        ]
        assert queues.queue("why", 0, False) == Queues(store).queue("why", 0, False)


def test_only_its_own_page_gets_an_answer(week):
    with served(week.out) as [address]:
        url = urlsplit(address)
        token = {"X-Token": url.query.removeprefix("token=")}

        def ask(path, headers, body=None):
            with contextlib.closing(http.client.HTTPConnection(url.netloc)) as connection:
                connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
                response = connection.getresponse()
                return response.status, response.read().decode(errors="replace")

        answer = json.loads(ask(f"/api/answer?question=report&student={quote(ADA)}", token)[1])
        file = html.unescape(re.search(r'src="([^"#]+)', answer["html"])[1])
        mark = {"question": "report", "members": [[ADA, answer["version"]]], "decision": {"points": 1}}
        pages = answer["feedback"].rpartition("feedback/")[0]
        for path, headers, body, status in [
            ("/", {}, None, 403),
            ("/?token=%C3%A9", {}, None, 403),
            ("/api/queue", {}, None, 403),
            ("/api/mark", {}, mark, 403),
            ("/api/queue", token | {"Host": "school.example"}, None, 403),
            ("/api/mark", token | {"Origin": "null"}, mark, 403),
            ("/api/mark", token | {"Origin": "http://127.0.0.1:1"}, mark, 403),
            ("/api/mark", token, mark | {"decision": {"points": "many"}}, 400),
            (file, {}, None, 200),
            (file[:-1], {}, None, 403),
            (answer["feedback"], {}, None, 200),
            (f"{pages}gradebook.sqlite", {}, None, 404),
            ("/pages/guess/index.html", {}, None, 403),
            ("/api/mark", token, mark, 200),
        ]:
            assert ask(path, headers, body)[0] == status, (path, headers)


@pytest.mark.parametrize(
    ("text", "has"),
    [
        ("$a_1 * b_2 * c$", "<msub>"),
        ("so $$\\frac{1}{n}$$ and", '<math display="block">'),
        ("\\(\\alpha\\) and \\[x\\]", "<mi>α</mi>"),
        ("\\begin{align}\na &= b \\\\\n- c &= d\n\\end{align}", "<mtable"),
        ("\\begin{equation}\\begin{bmatrix}1 & 2\\end{bmatrix}\\end{equation}", "<mtd>"),
        ("$$\na\n- b\n$$", "<mo>−</mo>"),
        ("$\\frac{1$", "\\frac{1"),
        ("<font color=green>Green</font> if a <b and c> d", "<p>Green if a &lt;b and c&gt; d</p>"),
        ("| a |\n|---|\n| 1 |", "<td>1</td>"),
    ],
)
def test_prose_is_set_as_in_a_notebook(text, has):
    assert has in rendered(text, markdown=True)


PIECES = [
    *("$", "$$", "\n", "\n\n", "{", "}", "`", "```", '"', "<", ">", "x", "\\text{", "\\href{javascript:x}{", "&lt;"),
    *("<script>", "<img src=x onerror=x>", "<sub onclick=x>", "[a](javascript:x)", "![a](//x)", "<a href=x>"),
    *(
        '\\color{" onload="x}',
        "\\style{position:fixed}{",
        "\\hspace{",
        "\\unicode{3c}",
        "\\begin{align}",
        "\\end{align}",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
def test_prose_can_neither_run_nor_fetch(text, markdown):
    class Looker(html.parser.HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert (
                re.fullmatch("m[a-z]+|semantics|annotation|p|br|pre|code|div|span|i|u|em|blockquote", tag)
                and tag != "meta"
            )
            assert not any(re.match("on|href|src|style", name) for name, _ in attributes)

    for source in (text, f"${text}$"):
        Looker().feed(str(rendered(source, markdown)))
