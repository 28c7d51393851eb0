// Saving the draft, taking a mark back, and undoing either.
const undoable = []; // This page's actions, oldest first.
let lastSaved = null;

// Says what was done, with a way back.
function announce(text, label = "", reverse = null) {
  $("saved").textContent = text;
  $("reverse").hidden = !reverse;
  $("reverse").firstElementChild.textContent = label;
  $("reverse").onclick = (event) => event.detail < 2 && reverse();
}

// Announces an action that the server has done, and keeps it for undoing. `place` is where its effect is seen.
function remember(done, text, place) {
  warn(done.warning);
  if (done.action === null) return announce("Nothing has changed.");
  undoable.push({ action: done.action, ...place });
  $("undo").disabled = false;
  announce(text, "Undo", undo);
}

// Sends a decision, or null to take the mark back. Every mark that the page gives goes through here.
async function save(decision) {
  const { question, student, answer, comments } = state.shown;
  if (!isRead(performance.now())) throw new Error(TOO_SOON);
  if (inConflict()) throw new Error("Nothing was saved. First choose between the two versions below.");
  const members = recipients(Boolean((decision ?? answer.decision)?.override));
  const done = await post("mark", {
    question,
    decision,
    members: members.map(({ student, version }) => [student, version]),
    comments: Object.fromEntries(comments.map(({ id, text, points }) => [id, { text, points }])),
  }).catch(async (error) => {
    if (!error.conflict) throw error;
    const news = takeNews(await fetchNews({ whole: true }));
    throw new Error(`${error.message} ${news}`);
  });
  form.clean = draft();
  lastSaved = { question, student };
  const who = members[0].label + (members.length > 1 ? ` and ${members.length - 1} more` : "");
  const what = decision ? `Saved ${points(decision.points ?? countedPoints())}` : "Took the mark back";
  remember(done, `${what} for ${students(done.students)}: ${question} of ${who}.`, lastSaved);
}

// Saves, unless a settled mark was left as it is, and goes to the next answer that waits.
async function saveAndGoOn() {
  const { question, student, answer } = state.shown;
  const following = neighbour(student, 1);
  if (dirty() || waits(answer) || inConflict()) {
    const decision = decided();
    if (decision.override && !decision.reason) $("reason").focus();
    await save(decision);
  }
  await openAnswer(question, () => nextWaiting(student) ?? following);
}

function fillFullMarks() {
  // Comments that only came with a suggestion were not chosen for a full mark.
  if (form.suggested && !dirty()) setDraft({ ...draft(), chosen: [] });
  setPoints(range()[1]);
}

function takeBack() {
  return act(async () => {
    const { question, student } = state.shown;
    await save(null);
    await openAnswer(question, () => student, { together: $("together").checked });
  });
}

// Drops what is not saved. That can be undone too, for as long as the answer stays open.
function dropDraft() {
  const [dropped, wasDirty, { question, student }] = [draft(), dirty(), state.shown];
  closeConflict();
  warn("");
  fill();
  focusAnswer();
  if (!wasDirty) return;
  announce("Dropped what was not saved. No student has changed.", "Undo", () => {
    if (question === state.shown.question && student === state.shown.student) setDraft(dropped);
    announce("");
  });
}

// Reverses one action, shows where, and returns the action that did so.
async function reverse({ action, question, student }) {
  if (dirty()) throw new Error("First save what you have typed, or drop it with Esc.");
  const done = await post("undo", { action }).catch((error) => {
    if (error.conflict) forget(action);
    throw error;
  });
  forget(action);
  await openAnswer(question, () => student);
  return done;
}

function forget(action) {
  if (undoable.at(-1)?.action === action) undoable.pop();
  $("undo").disabled = !undoable.length;
}

function undo() {
  return act(async () => {
    const last = undoable.at(-1);
    if (!last) throw new Error("This page has nothing to undo. An answer’s history has its earlier marks.");
    const done = await reverse(last);
    announce(`Undone for ${students(done.students)}.`, "Redo", () => redo({ ...last, action: done.action }));
  });
}

function redo(undoing) {
  return act(async () => {
    const done = await reverse(undoing);
    remember(done, `Redone for ${students(done.students)}.`, { question: undoing.question, student: undoing.student });
  });
}

$("save").addEventListener("click", () => act(saveAndGoOn));
$("full").addEventListener("click", () => {
  fillFullMarks();
  act(saveAndGoOn);
});
$("take-back").addEventListener("click", takeBack);
$("drop").addEventListener("click", dropDraft);
$("undo").addEventListener("click", (event) => event.detail < 2 && undo());
addEventListener("beforeunload", (event) => (dirty() || hasUnsavedComment()) && event.preventDefault());
