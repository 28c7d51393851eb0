// The answer on the screen, beside the reference's.
const MOST_MEMBERS_SHOWN = 200;
const unfolded = new Set();

// Shows a student's answer, and makes it the one that a mark goes to.
// `state.shown` keeps the versions of all that is shown, and the server saves a mark only if they still hold.
function present(student, answer) {
  const { question, comments, answers } = state.queue;
  const listed = answers.get(student);
  const own = { student, label: listed?.label ?? "No longer in the class", version: answer.version };
  const others = (listed?.group.members ?? [])
    .filter((member) => member !== listed)
    .map(({ student, label, version, decision }) => ({ student, label, version, noted: Boolean(decision?.note) }));
  state.shown = { question, student, answer, comments, members: [own, ...others] };

  $("who").textContent = own.label + (others.length ? ` and ${others.length} more` : "");
  $("owner").textContent = listed?.owner && listed.owner !== settings.share ? `${listed.owner}’s share` : "";
  $("total").textContent = answer.total;
  $("feedback").href = answer.feedback;
  if (showHtml($("answer"), answer.html, [student, question])) $("own").scrollTop = 0;
  showMarks();
  showMembers(others);
  showHistory();
  showQueue();
}

function showHtml(pane, html, owner) {
  const changed = render(pane, [html, owner], () => element("template", { innerHTML: html }).content.childNodes);
  if (changed) prepareFolds(pane);
  return changed;
}

// The student's marks for all questions, each a way to that answer.
function showMarks() {
  const { student, question, answer } = state.shown;
  render($("marks"), [student, question, answer.marks], () =>
    answer.marks.map(([id, outcome, score]) => {
      const mark = button(`${id}: ${outcome === "review" ? "?" : points(score)}`, () => toStudent(student, id), outcome);
      return Object.assign(mark, { ariaCurrent: String(id === question) });
    }),
  );
}

function showMembers(others) {
  $("members").hidden = !others.length;
  const listed = others.slice(0, MOST_MEMBERS_SHOWN);
  render($("members"), [listed, others.length], () => [
    "The same answer: ",
    ...listed.map(({ student, label, noted }) => button(noted ? `${label} (has a note)` : label, () => toStudent(student), "plain")),
    others.length > listed.length ? `and ${others.length - listed.length} more` : "",
  ]);
}

// Every change to this answer's mark, latest first.
function showHistory() {
  const changes = state.shown.answer.history;
  $("history").hidden = !changes.length;
  $("history").firstElementChild.textContent = `History of this mark (${changes.length})`;
  render($("history").lastElementChild, changes, () =>
    changes.toReversed().map(({ time, marker, source, score, text, decision }, place) => {
      const what = element("span", {}, element("b", {}, score === null ? "" : `Score ${points(score)}. `), text);
      const who = element("small", {}, [marker, time, source].filter(Boolean).join(" · "));
      const again = decision && place > 0 ? button("Use this again", () => propose(decision), "plain") : "";
      return element("li", {}, what, " ", who, " ", again);
    }),
  );
}

// A file or a section's code that the marker has opened stays open for the next student. A file is fetched when opened.
function prepareFolds(pane) {
  for (const part of pane.querySelectorAll("details[data-kind]")) {
    const name = `${pane.id} ${part.dataset.kind}`;
    part.open ||= unfolded.has(name);
    part.firstElementChild.addEventListener("click", () => (part.open ? unfolded.delete(name) : unfolded.add(name)));
    if (part.dataset.path) part.addEventListener("toggle", () => fetchFile(part));
  }
}

async function fetchFile(part) {
  const content = part.lastElementChild;
  if (!part.open || content.hasChildNodes()) return;
  const [student, path] = [part.dataset.student, part.dataset.path].map(decodeURIComponent);
  try {
    content.innerHTML = await get("file", { student, path });
  } catch (error) {
    content.textContent = error.message;
  }
}

// With the focus here, and in no text box, keys are commands.
const focusAnswer = () => $("own").focus({ preventScroll: true });

// A PDF's viewer would keep the keys to itself. Its toolbar is hidden, so it has no box that needs them.
function takeKeysFromPdf() {
  if (document.activeElement instanceof HTMLIFrameElement) document.activeElement.closest("section").focus({ preventScroll: true });
}
addEventListener("blur", () => setTimeout(takeKeysFromPdf));
setInterval(takeKeysFromPdf, 200); // A browser does not always say that a frame has taken the focus.
