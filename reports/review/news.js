// What other markers and regrades change while the page is open, and conflicts between that and the draft.
let conflict = null; // What the draft was based on, while the marker has yet to choose.

const inConflict = () => conflict !== null;

// Asks what has changed. The open answer is fetched only if it may have, or with `whole`.
async function fetchNews({ whole = false } = {}) {
  const { question, student, answer, comments } = state.shown;
  const queue = await fetchQueue(question);
  const changed = whole || Object.hasOwn(queue.answers, student) || !same(queue.comments, comments);
  if (!changed || queue.question !== question) return { queue, answer };
  const [latest, reference] = await Promise.all([get("answer", { question, student }), get("reference", { question })]);
  return { queue, answer: latest, reference };
}

// Shows the news, and returns a sentence on what it means for the open answer. It never overwrites a draft.
// `ownComment` is the id of a reusable comment that this page has just changed.
function takeNews({ queue, answer, reference }, ownComment = null) {
  const before = state.shown;
  if (queue.question !== before.question) return `The rubric has no ${before.question} any more. Choose another question.`;
  const [mine, wasDirty] = [draft(), dirty()];
  takeQueue(queue);
  present(before.student, answer);
  if (reference !== undefined) showHtml($("reference"), reference);

  const now = state.shown;
  const versions = ({ members }) => members.map(({ student, version }) => [student, version]);
  const reworded = before.comments.filter((old) => old.id !== ownComment && !now.comments.some((each) => same(each, old)));
  const chosenReworded = reworded.filter(({ id }) => mine.chosen.includes(id));
  const markChanged = answer.version !== before.answer.version;
  const groupChanged = !same(versions(before), versions(now));
  if (groupChanged || reworded.length) startReading();

  if (wasDirty && (markChanged || chosenReworded.length)) conflict ??= { draft: mine, comments: before.comments };
  if (markChanged && !wasDirty) fill();
  else showForm();
  if (conflict) showConflict();

  if (markChanged) return whatHappened(before.answer, answer);
  if (chosenReworded.length) return "A comment that is ticked here has been changed.";
  if (groupChanged && now.members.length !== before.members.length) return `This answer now stands for ${students(now.members.length)}.`;
  return "";
}

function whatHappened(before, now) {
  if (now.history.length === before.history.length) return "A regrade has changed this answer. Read it again.";
  const { marker, text } = now.history.at(-1);
  return `${marker} has just changed this mark to: ${text}`;
}

function showConflict() {
  const { answer, comments } = state.shown;
  const last = answer.history.at(-1);
  const wording = ({ text, points }) => `${signed(points)} ${text}`;
  const lines = ({ text, chosen, note, override, reason }, known) => [
    text && (override ? `Override ${text}: ${reason}` : `Points: ${text}`),
    ...known.filter(({ id }) => chosen.includes(id)).map(wording),
    note && `Note: ${note}`,
  ];
  const reworded = conflict.comments
    .filter((old) => conflict.draft.chosen.includes(old.id) && !comments.some((each) => same(each, old)))
    .map((old) => {
      const now = comments.find(({ id }) => id === old.id);
      return `“${wording(old)}” is now ${now ? `“${wording(now)}”` : "deleted"}`;
    });
  const theirs = answer.decision ? lines(draftOf(answer.decision), comments) : ["No mark"];
  const items = (texts) => texts.filter(Boolean).map((text) => element("li", {}, text));
  $("their-name").textContent = answer.decision && last?.marker ? `Saved by ${last.marker}, ${last.time}` : "As it is now";
  $("theirs").replaceChildren(...items([...theirs, answer.doubt, ...reworded]));
  $("mine").replaceChildren(...items(lines(draft(), comments)));
  $("keep-mine").textContent = `Save mine instead, for ${students(recipients().length)}`;
  $("conflict").hidden = false;
  announce("");
}

function closeConflict() {
  conflict = null;
  $("conflict").hidden = true;
}

// Shows the news at the marker's request, such as after hiding names.
async function refresh(ownComment) {
  const news = takeNews(await fetchNews({ whole: true }), ownComment);
  if (news) warn(news);
}

// Looks for news in the background. Whatever the marker does meanwhile comes first.
async function poll() {
  if (busy() || document.hidden) return;
  if (!state.shown) return $("problem").textContent || toStudent(null);
  const turn = (state.turn += 1);
  try {
    const fetched = await fetchNews();
    if (turn !== state.turn) return;
    if ($("problem").textContent === NO_ANSWER) warn("");
    const news = takeNews(fetched);
    if (news) warn(news);
  } catch (error) {
    if (turn === state.turn) warn(error.message);
  }
}

async function keepPolling() {
  if (Number(settings.pollMs)) await poll();
  setTimeout(keepPolling, Number(settings.pollMs) || 1000);
}

document.addEventListener("visibilitychange", poll);
for (const kind of ["input", "click"]) $("marking").addEventListener(kind, () => conflict && showConflict());
$("keep-theirs").addEventListener("click", dropDraft);
$("keep-mine").addEventListener("click", (event) => {
  if (!mayMark(event.timeStamp)) return;
  closeConflict();
  act(saveAndGoOn);
});
