// The draft: the mark that is being given, and is not saved yet.
const form = {
  chosen: [], // The ids of the reusable comments that are ticked.
  clean: null, // The draft as it was filled in, before the marker changed it.
  suggested: false, // It was filled in from an equal answer's mark.
  typingNumber: false, // The next digit continues the points, and does not replace them.
};

function draft() {
  const [text, note, reason] = ["points", "note", "reason"].map((id) => $(id).value);
  return { text, chosen: form.chosen, note, override: $("override").checked, reason };
}

const dirty = () => state.shown !== null && !same(draft(), form.clean);

function setDraft({ text, chosen, note, override, reason }) {
  $("points").value = text;
  $("note").value = note;
  $("reason").value = reason;
  $("override").checked = override || !state.shown.answer.pending;
  form.chosen = chosen;
  form.typingNumber = false;
  showForm();
}

function draftOf(decision) {
  const { points = null, comments = [], note = "", override = false, reason = "" } = decision ?? {};
  return { text: String(points ?? ""), chosen: comments, note, override, reason };
}

// Fills the form in with the saved mark, or else with a suggestion.
function fill(suggestion) {
  const { decision } = state.shown.answer;
  form.suggested = Boolean(!decision && suggestion);
  setDraft(draftOf(decision ?? suggestion));
  form.clean = draft();
}

// Makes an earlier mark the draft.
function propose(decision) {
  if (!busy()) setDraft(draftOf(decision));
  focusAnswer();
}

// The draft as the server takes it.
function decided() {
  const { text, chosen, note, override, reason } = draft();
  return { points: number(text), comments: chosen, note: note.trim(), override, reason: override ? reason.trim() : "" };
}

// The students whom the draft is for. The first is the one on the screen.
function recipients(override = $("override").checked) {
  const { members } = state.shown;
  return $("together").checked && !override ? members : members.slice(0, 1);
}

// The lowest and the highest points that may be given.
function range() {
  const { span, pending } = state.shown.answer;
  return $("override").checked ? span : [0, pending];
}

function showForm() {
  const { answer, members, comments } = state.shown;
  const override = $("override").checked;
  const [low, high] = range();
  form.chosen = form.chosen.filter((id) => comments.some((comment) => comment.id === id));
  $("points").placeholder = override || !form.chosen.length ? "" : points(countedPoints());
  $("range").textContent = low ? `from ${points(low)} to ${points(high)}` : `of ${points(high)}`;
  $("beside-points").textContent = (form.suggested ? "Filled in as for an equal answer. " : "") + automaticPart();
  render($("parts"), [low, high], () => partMarks(low, high).map((amount) => button(points(amount), () => setPoints(amount))));
  $("override").disabled = !answer.pending;
  $("reason").hidden = !override;
  $("equal").hidden = members.length < 2 || override;
  $("equal").lastElementChild.textContent = `Mark all ${members.length} equal answers`;
  $("note-for").textContent = members[0].label;
  $("recipients").textContent = students(recipients().length);
  $("take-back").disabled = !answer.decision;
  showComments();
}

// What the ticked comments give: down from full marks, or up from 0 if any of them is a plus.
function countedPoints() {
  const { comments, answer } = state.shown;
  const changes = comments.filter(({ id }) => form.chosen.includes(id)).map((comment) => comment.points);
  const start = changes.some((change) => change > 0) ? 0 : answer.pending;
  const sum = changes.reduce((total, change) => total + change, start);
  return Math.min(Math.max(sum, 0), answer.pending);
}

function automaticPart() {
  const { pending, automatic, span } = state.shown.answer;
  if (pending >= span[1] - span[0]) return "";
  if ($("override").checked) return `The checks gave ${points(automatic)}.`;
  return `The checks gave ${points(automatic)} of the other ${points(span[1] - pending)}.`;
}

// A row of round marks between the lowest and the highest. The buttons beside the box reach those between.
function partMarks(low, high) {
  const step = [0.25, 0.5, 1, 2, 5, 10, 20].find((each) => (high - low) / each <= 6) ?? (high - low) / 4;
  const between = Array.from({ length: Math.ceil((high - low) / step) }, (_, place) => low + place * step);
  return [...between, high];
}

function setPoints(amount) {
  $("points").value = Math.round(amount * 100) / 100;
  form.typingNumber = false;
  focusAnswer();
}

function stepPoints(direction) {
  const [low, high] = range();
  const now = Number.parseFloat(($("points").value || $("points").placeholder).replace(",", ".")) || 0;
  const step = high - low <= 2 ? 0.25 : 0.5;
  setPoints(Math.min(Math.max(now + direction * step, low), high));
}

// Says at once if the points are not a number. The start of one, such as "-", is not yet a mistake.
function checkPoints() {
  try {
    if (!/^[+−-]?[.,]?$/.test($("points").value)) number($("points").value);
    warn("");
  } catch (error) {
    warn(error.message);
  }
}

$("less").addEventListener("click", () => stepPoints(-1));
$("more").addEventListener("click", () => stepPoints(1));
$("points").addEventListener("input", checkPoints);
$("points").addEventListener("mousedown", (event) => {
  if (document.activeElement === $("points")) return;
  event.preventDefault(); // What is typed next replaces the points, and does not join them.
  $("points").focus();
  $("points").select();
});
$("together").addEventListener("change", showForm);
$("override").addEventListener("change", () => {
  setDraft({ ...draft(), text: "" });
  focusAnswer();
});
