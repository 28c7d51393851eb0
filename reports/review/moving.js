// Going from one answer to another.

// Opens a question, at the student whom `choose` names once its answers are known. Without one, at the first that waits.
async function openAnswer(question, choose, { together = true } = {}) {
  const queue = await fetchQueue(question);
  const isOther = queue.question !== state.shown?.question;
  const reference = isOther ? await get("reference", { question: queue.question }) : null;
  takeQueue(queue);
  const chosen = choose();
  const student = groupOf(chosen) ? chosen : (nextWaiting(null) ?? firstOf(listedGroups()[0] ?? state.queue.groups[0]));
  const answer = student === undefined ? null : await get("answer", { question: queue.question, student });

  closeConflict();
  $("find").value = "";
  $("marking").hidden = $("own").hidden = !answer;
  if (isOther) showHtml($("reference"), reference);
  if (!answer) {
    state.shown = null;
    return showQueue();
  }
  present(student, answer);
  $("together").checked = together;
  fill(groupOf(student).suggestion);
  focusAnswer();
  startReading();
}

// Whatever leads elsewhere first saves the draft, and stays if that cannot be done.
function leave(go) {
  return act(async () => {
    try {
      if (dirty()) await save(decided());
      await go(state.shown?.student);
    } finally {
      if (state.shown) $("question").value = state.shown.question;
    }
  });
}

const openQuestion = () => state.shown?.question ?? state.queue?.question ?? decodeURIComponent(location.hash.slice(1));

const toStudent = (student, question = openQuestion()) => leave(() => openAnswer(question, () => student));

function toNeighbour(step) {
  // Saving may merge this answer into another group, so its neighbour is found first.
  if (state.shown) toStudent(neighbour(state.shown.student, step));
}

function toNextWaiting() {
  return leave(async (student) => {
    takeQueue(await fetchQueue(openQuestion()));
    const here = nextWaiting(student);
    const elsewhere = state.queue.questions.find((each) => each.left);
    if (here === undefined && elsewhere) await openAnswer(elsewhere.id, () => null);
    else await openAnswer(state.queue.question, () => here ?? student);
  });
}

function toOtherQuestion(step) {
  const option = $("question").options[$("question").selectedIndex + step];
  if (option) toStudent(null, option.value);
}

const toLastSaved = () => lastSaved && toStudent(lastSaved.student, lastSaved.question);

$("question").addEventListener("change", () => toStudent(null, $("question").value));
$("previous").addEventListener("click", () => toNeighbour(-1));
$("next").addEventListener("click", () => toNeighbour(1));
$("next-waiting").addEventListener("click", toNextWaiting);
$("back").addEventListener("click", toLastSaved);
$("previous-question").addEventListener("click", () => toOtherQuestion(-1));
$("next-question").addEventListener("click", () => toOtherQuestion(1));
$("others").addEventListener("click", (event) => (busy() ? event.preventDefault() : state.shown && act(refresh)));
$("hide").addEventListener("click", (event) => {
  if (busy()) return event.preventDefault(); // Or the box would be ticked while the names stay.
  sessionStorage.hide = $("hide").checked ? 1 : "";
  $("find").value = "";
  announce("");
  if (state.shown) act(refresh);
});
