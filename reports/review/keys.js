// The keyboard. In a text box, every key is text. Outside one, digits type the points and letters are commands.
//
// Someone may also start to write without going to a box. Keys with no pause between them make a *burst*, and a burst
// that is no sensible row of commands is a word: it goes into the box for points, which says that it is no number.
const TEXT_BOXES = "textarea, input:not([type=checkbox])";
const DIGIT = /^[\d.,-]$/;

// These change nothing, so they need not wait for the answer to be read.
const LOOKING = { "/": () => $("find").focus(), h: () => $("hide").click(), m: () => $("model").click(), "?": () => $("help").click() };
// These save the draft, if there is one.
const LEAVING = {
  j: () => toNeighbour(1),
  k: () => toNeighbour(-1),
  n: toNextWaiting,
  b: toLastSaved,
  "[": () => toOtherQuestion(-1),
  "]": () => toOtherQuestion(1),
};
// These change the draft.
const DRAFTING = { c: () => $("note").focus(), a: () => edit(null), v: () => $("override").click() };
// These change a mark with one key, so they count only if they stand alone: "f" is full marks, and "four" is not.
const ALONE = {
  f: () => act(saveAndGoOn),
  x: () => state.shown.answer.decision && takeBack(),
  z: () => ($("reverse").hidden || $("reverse").firstElementChild.textContent !== "Undo" ? undo() : $("reverse").click()),
};

let burst = null;
let lastAlone = null; // The last key, if it was a command of ALONE, with its time and how much there was to undo before.

function continueBurst(time) {
  const place = [state.shown?.question, state.shown?.student];
  if (!burst?.waiting && (!burst || time - burst.time > Number(settings.pauseMs) || !same(burst.place, place))) {
    const start = form.typingNumber ? $("points").value : "";
    burst = { place, start, keys: "", before: state.shown && draft(), drafted: false, waiting: null };
  }
  burst.time = time;
}

// Ends the burst. A command that waited to see whether it stands alone is carried out, or with `cancel` is not.
function endBurst({ cancel = false } = {}) {
  const waiting = burst?.waiting;
  burst = null;
  if (!waiting) return;
  clearTimeout(waiting.timer);
  document.body.classList.remove("deciding");
  if (cancel) return;
  lastAlone = { key: waiting.key, time: performance.now(), actions: undoable.length, done: ALONE[waiting.key]() };
}

// Says whether this key shows that the "f" or "x" before it was the start of a word that is typed slowly.
function continuesSlowWord(key, time) {
  if (!lastAlone || lastAlone.key === "z" || time - lastAlone.time > Number(settings.slowMs)) return false;
  const isCommand = key in ALONE || key in LEAVING || key in LOOKING || key in DRAFTING || commentFor(key);
  return "aiou".includes(key) || (/\p{L}/u.test(key) && !isCommand);
}

// Undoes what the first letter of such a word did, and puts the letters in the box for points.
async function takeBackSlowWord(first, key) {
  await first.done;
  if (undoable.length <= first.actions) return;
  await undo();
  if (undoable.length > first.actions) return; // The page says why it could not be undone.
  putInPointsBox(draft(), first.key + key);
}

const commentFor = (key) => state.shown?.comments[COMMENT_KEYS.indexOf(key)];

function makesWord(key) {
  if (burst.waiting) return true;
  if (key in ALONE) return burst.keys !== "";
  if (key in LEAVING) return burst.drafted;
  if (key === "/") return form.typingNumber;
  return !(DIGIT.test(key) || key in LOOKING || key in DRAFTING || commentFor(key));
}

// Takes back what the burst did as commands, and puts it in the box for points as the text that it is.
function takeAsText(key) {
  const { before, start, keys } = burst;
  endBurst({ cancel: true });
  putInPointsBox(before, start + keys + key);
}

function putInPointsBox(before, text) {
  setDraft({ ...before, text });
  $("points").focus();
  $("points").setSelectionRange($("points").value.length, $("points").value.length);
  checkPoints();
}

function typeDigit(key) {
  $("points").value = (form.typingNumber ? $("points").value : "") + key;
  form.typingNumber = true;
  focusAnswer();
  checkPoints();
}

// A key that would type a character, outside any text box.
function pressCharacter(key, time) {
  const first = continuesSlowWord(key, time) && lastAlone;
  lastAlone = null;
  if (first) return takeBackSlowWord(first, key);
  continueBurst(time);
  const isWord = makesWord(key);
  const harmless = key in LOOKING || key in LEAVING || key === "z" || (DIGIT.test(key) && form.typingNumber && !busy());
  if ((isWord || !harmless || runsOn(time)) && !mayMark(time)) return endBurst({ cancel: true });
  if (isWord) return takeAsText(key);
  burst.keys += key;
  if (DIGIT.test(key)) return typeDigit(key);
  form.typingNumber = false;
  if (key in ALONE) {
    if (key === "f") fillFullMarks();
    burst.waiting = { key, timer: setTimeout(endBurst, Number(settings.pauseMs)) };
    document.body.classList.add("deciding");
  } else if (commentFor(key)) {
    burst.drafted = true;
    toggle(commentFor(key));
  } else {
    burst.drafted ||= key in DRAFTING;
    (LOOKING[key] ?? LEAVING[key] ?? DRAFTING[key])();
  }
  if (conflict) showConflict();
}

// Enter saves. In a box for several lines it starts a new one, and saves with Ctrl.
function pressEnter(event) {
  const { target } = event;
  const forced = event.ctrlKey || event.metaKey;
  if (target.matches("textarea") && !forced) return;
  if (target.matches("button, a, summary, select") && !forced) return event.repeat && event.preventDefault();
  event.preventDefault();
  if (event.repeat) return;
  if (target.closest("#editor")) editor.requestSubmit();
  else if (target === $("find")) $("find").value.trim() && $("groups").querySelector("button")?.click();
  else if (burst?.waiting) endBurst();
  else if (mayMark(event.timeStamp)) act(saveAndGoOn);
  burst = lastAlone = null;
}

// Esc leaves a box for words, and otherwise drops the draft.
function pressEscape(event) {
  endBurst({ cancel: true });
  if (event.target.matches(TEXT_BOXES) && event.target !== $("points")) focusAnswer();
  else if (state.shown && !busy()) dropDraft();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || $("keys").open) return;
  if (key === "Enter") return pressEnter(event);
  if ($("editor").open) return;
  if (key === "Escape") return pressEscape(event);
  // Some keyboards type brackets with AltGr, which counts as Ctrl and Alt together, or with Alt alone.
  const shortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(key));
  if (target.matches(TEXT_BOXES) || shortcut) return;
  if (key === "Backspace" && state.shown) {
    const waiting = burst?.waiting && burst.before;
    endBurst({ cancel: true });
    if (waiting) setDraft(waiting);
    else if (form.typingNumber) $("points").value = $("points").value.slice(0, -1);
    return;
  }
  const inBurst = form.typingNumber || event.timeStamp - burst?.time <= Number(settings.pauseMs);
  if ([...key].length > 1 || (key === " " && !inBurst)) return; // Space scrolls, or presses what has the focus.
  event.preventDefault();
  if (!event.repeat || key === "j" || key === "k") pressCharacter(key, event.timeStamp);
});
addEventListener("pointerdown", () => {
  endBurst({ cancel: true });
  lastAlone = null;
});
$("help").addEventListener("click", () => $("keys").showModal());
$("keys").addEventListener("close", focusAnswer);
