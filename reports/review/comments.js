// Reusable comments: ticking them, and writing them.
const COMMENT_KEYS = "qwertyuiop";
const editor = $("editor").querySelector("form");
const editorProblem = editor.querySelector("[role=alert]");
const unsavedComments = new Map(); // What was written and not saved, by question and comment.
let edited = null; // The comment that the editor is open on. Null for a new one.

function showComments() {
  const { comments } = state.shown;
  render($("comments"), comments, () => comments.map(commentItem));
  $("comments").querySelectorAll("input").forEach((box, place) => (box.checked = form.chosen.includes(comments[place].id)));
}

function commentItem(comment, place) {
  const box = element("input", { type: "checkbox", onchange: () => toggle(comment) });
  const key = place < COMMENT_KEYS.length ? element("kbd", {}, COMMENT_KEYS[place]) : "";
  const words = element("span", {}, element("b", {}, comment.points ? signed(comment.points) : ""), " ", comment.text);
  return element("li", {}, element("label", {}, box, key, words), button("Edit", () => edit(comment), "plain"));
}

function toggle(comment) {
  const { chosen, text, override } = draft();
  const place = state.shown.comments.findIndex(({ id }) => id === comment.id);
  setDraft({
    ...draft(),
    chosen: chosen.includes(comment.id) ? chosen.filter((id) => id !== comment.id) : [...chosen, comment.id],
    text: comment.points && !override ? "" : text, // So that the comments decide.
  });
  $("comments").children[place].scrollIntoView({ block: "nearest" });
  focusAnswer();
}

const editedKey = () => JSON.stringify([state.shown.question, edited?.id]);
const savedWords = () => ({ text: edited?.text ?? "", points: String(edited?.points ?? "") });
const editorWords = () => ({ text: editor.elements.text.value, points: editor.elements.points.value });
const hasUnsavedComment = () => unsavedComments.size > 0;

function fillEditor({ text, points }) {
  editor.elements.text.value = text;
  editor.elements.points.value = points;
  keepWords();
}

// Keeps what is in the editor, so that closing it loses nothing.
function keepWords() {
  const unchanged = same(editorWords(), savedWords());
  if (unchanged) unsavedComments.delete(editedKey());
  else unsavedComments.set(editedKey(), editorWords());
  editor.elements.discard.hidden = unchanged;
}

function edit(comment) {
  edited = comment;
  fillEditor(unsavedComments.get(editedKey()) ?? savedWords());
  editor.elements.erase.hidden = !comment;
  editorProblem.textContent = $("uses").textContent = "";
  $("editor").showModal();
  if (comment) showUses(comment).catch((error) => (editorProblem.textContent = error.message));
}

async function showUses(comment) {
  const uses = await get("uses", { question: state.shown.question, comment: comment.id });
  if (comment !== edited) return;
  const typed = uses.students - uses.scores;
  let text = uses.students ? `New words reach ${students(uses.students)}. New points change ${students(uses.scores)}` : "No mark has it";
  if (typed) text += `; the points typed for the other ${typed} stay`;
  $("uses").textContent = `${text}.`;
}

// Saves the editor's comment. `wording` returns its text and points, or null to delete it.
function sendComment(wording) {
  return act(async () => {
    const { question, student } = state.shown;
    const was = edited && { text: edited.text, points: edited.points };
    const change = { question, wording: wording(), id: edited?.id ?? null, was };
    const done = await post("comment", change).catch(async (error) => {
      await refresh();
      unsavedComments.delete(editedKey());
      edited = state.shown.comments.find(({ id }) => id === edited?.id) ?? null;
      keepWords();
      throw error;
    });
    unsavedComments.delete(editedKey());
    $("editor").close();
    const what = change.wording ? "Saved the comment" : "Deleted the comment";
    const reach = done.students ? `It reaches ${students(done.students)}, and changes the score of ${done.scores}` : "No student has changed";
    remember(done, `${what}. ${reach}.`, { question, student });
    await refresh(done.comment);
    if (!edited) toggle(state.shown.comments.find(({ id }) => id === done.comment));
  }, editorProblem);
}

editor.addEventListener("input", keepWords);
editor.addEventListener("submit", (event) => {
  event.preventDefault();
  sendComment(() => ({ text: editorWords().text, points: number(editorWords().points) ?? 0 }));
});
editor.elements.erase.addEventListener("click", () => sendComment(() => null));
editor.elements.close.addEventListener("click", () => $("editor").close());
editor.elements.discard.addEventListener("click", () => {
  fillEditor(savedWords());
  $("editor").close();
});
$("editor").addEventListener("close", () => document.activeElement.matches("input, textarea") || focusAnswer());
$("add").addEventListener("click", () => edit(null));
