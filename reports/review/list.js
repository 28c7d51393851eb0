// The questions, the progress, and the list of answers.
const SIGNS = { waiting: "○", doubt: "!", marked: "✓", automatic: "·" };
const MOST_LISTED = 120; // Laying out thousands of entries after every mark would be felt.

function showQueue() {
  const { question, questions, complete, mean, grading } = state.queue;
  history.replaceState(null, "", `#${encodeURIComponent(question)}`);
  $("class-total").textContent = `${complete} of ${state.queue.students} students complete · mean ${points(mean)}`;
  $("grading").hidden = !grading;
  render($("question"), questions, () => {
    const byHand = questions.filter(({ left, marked }) => left || marked);
    const rest = questions.filter((each) => !byHand.includes(each));
    return Object.entries({ "By hand": byHand, [state.queue.share ? "Other questions" : "Automatic"]: rest })
      .filter(([, listed]) => listed.length)
      .map(([label, listed]) => element("optgroup", { label }, ...listed.map(questionOption)));
  });
  $("question").value = question;
  const { left, marked } = questions.find(({ id }) => id === question);
  Object.assign($("progress"), left ? { max: left + marked, value: marked } : { max: 1, value: 1 });
  $("left").textContent = whatIsLeft(left);
  showList();
}

function questionOption({ id, title, left, marked }) {
  let progress = "";
  if (left) progress = ` (${left} left)`;
  else if (marked) progress = " ✓";
  return element("option", { value: id }, `${id}${progress}: ${title}`);
}

function whatIsLeft(left) {
  if (left) {
    const different = state.queue.groups.filter((group) => waits(group) && inShare(group)).length;
    if (different === left) return `${left} left`;
    return `${left} left, ${different > 1 ? `${different} different` : "all equal"}`;
  }
  if (state.queue.questions.some((each) => each.left)) return "None left in this question.";
  return state.queue.share ? "Your share is marked." : "All is marked.";
}

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The entries of the list. A search goes through the whole class, whatever is listed otherwise.
function entries() {
  const wanted = searchable($("find").value.trim());
  if (!wanted) return listedGroups().map((group) => ({ answer: group.members[0], count: group.members.length }));
  const fits = ({ label, student }) => searchable(state.queue.hide ? label : `${label} ${student}`).includes(wanted);
  return state.queue.groups.flatMap((group) => group.members.filter(fits)).map((answer) => ({ answer, count: 1 }));
}

function showList() {
  const all = entries();
  const open = state.shown && groupOf(state.shown.student);
  const place = all.findIndex(({ answer }) => answer.group === open);
  const start = Math.max(0, Math.min(place - MOST_LISTED / 2, all.length - MOST_LISTED));
  const rows = all.slice(start, start + MOST_LISTED).map(({ answer, count }) => {
    const { student, label, state, score } = answer;
    return { student, label, state, score, count, current: answer.group === open };
  });
  const note = (text) => element("li", { className: "note" }, text);
  const changed = render($("groups"), [rows, start, all.length], () => {
    const items = rows.map(listItem);
    const after = all.length - start - rows.length;
    if (start) items.unshift(note(`${start} more`));
    if (after) items.push(note(`${after} more`));
    return items.length ? items : [note("Nobody")];
  });
  if (changed && busy()) $("groups").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function listItem({ student, label, state, score, count, current }) {
  const item = element(
    "button",
    { className: state, title: state, ariaCurrent: String(current), onclick: () => toStudent(student) },
    element("i", {}, SIGNS[state]),
    element("span", {}, label),
    element("small", {}, count > 1 ? `×${count}` : ""),
    element("b", {}, state === "waiting" ? "" : points(score)),
  );
  return element("li", {}, item);
}

$("find").addEventListener("input", showList);
$("everyone").addEventListener("change", showList);
