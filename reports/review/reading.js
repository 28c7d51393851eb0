// An answer takes no mark until it has been on the screen long enough to read.
// So a double click, or keys that run on after Enter, cannot reach the next student.
const TOO_SOON = "Too soon: this has only just appeared, so that was not taken. Read it, then mark it.";
let readingSince = 0;
let readingTimer = null;
let refusing = false; // Something came too soon, and there has been no pause since.

// Starts the wait again: for a new answer, and whenever what the marker is looking at changes under them.
function startReading() {
  refusing = false;
  readingSince = performance.now();
  document.body.classList.add("reading");
  clearTimeout(readingTimer);
  readingTimer = setTimeout(() => document.body.classList.remove("reading"), Number(settings.readMs) + 5);
}

const isRead = (time) => !document.hidden && time - readingSince >= Number(settings.readMs);

// Says whether a key or click at this time may change the mark. One that may not makes the wait start again,
// so that of "3.5" the ".5" cannot get through alone.
function mayMark(time) {
  if (state.shown && !busy() && isRead(time)) {
    if ($("problem").textContent === TOO_SOON) warn("");
    return true;
  }
  startReading();
  refusing = true;
  if (state.shown && !$("problem").textContent) warn(TOO_SOON);
  return false;
}

// Says whether a key at this time continues what came too soon. It is then no command at all, however harmless.
const runsOn = (time) => refusing && !isRead(time);

$("marking").addEventListener(
  "click",
  (event) => {
    if (!event.target.closest("button, input[type=checkbox]")) return;
    const secondClick = event.detail > 1 && event.target.closest(".buttons");
    if (!secondClick && mayMark(event.timeStamp)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
document.addEventListener("visibilitychange", startReading);
