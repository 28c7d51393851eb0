// What all parts of the page share: its state, numbers, and requests to the server.
const $ = (id) => document.getElementById(id);
const token = new URLSearchParams(location.search).get("token");
const settings = document.body.dataset;

const state = {
  queue: null, // The open question's answers and reusable comments: see queue.js.
  shown: null, // All that is on the screen of one answer. A mark is only ever saved for this: see answer.js.
  turn: 0, // Counts the marker's actions, so that news that was asked for before one is not shown after it.
};

const points = (amount) => String(Math.round(amount * 100) / 100).replace("-", "−");
const signed = (amount) => (amount > 0 ? "+" : "") + points(amount);
const students = (count) => `${count} student${count === 1 ? "" : "s"}`;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Reads typed points. A blank is null, and anything else that is not a number is an error.
function number(text) {
  const plain = text.normalize("NFKC").trim().replace(",", ".").replace("−", "-");
  if (!plain) return null;
  if (!/^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain)) throw new Error(`“${text}” is not a number. Write it as 2 or 0.5.`);
  return Number(plain);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick, className = "") => element("button", { type: "button", className, onclick }, label);

// Replaces an element's children only if what they are made from has changed, so that news takes no click away.
function render(parent, source, make) {
  const key = JSON.stringify(source);
  if (parent.renderedFrom === key) return false;
  parent.renderedFrom = key;
  parent.replaceChildren(...make());
  return true;
}

const NO_ANSWER = "The grader does not answer, so nothing can be saved. Is `grader review` still running?";

async function request(address, options) {
  const response = await fetch(`/api/${address}`, { ...options, headers: { "X-Token": token } }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { conflict: response.status === 409 });
}

const get = (name, asked) => request(`${name}?${new URLSearchParams({ ...asked, hide: $("hide").checked ? 1 : "" })}`);
const post = (name, body) => request(name, { method: "POST", body: JSON.stringify(body) });

const busy = () => document.body.ariaBusy === "true";
const warn = (text) => ($("problem").textContent = text);

// Does one thing that the marker asked for, and shows its error if it fails. Only one runs at a time.
async function act(work, alert = $("problem")) {
  if (busy()) return;
  document.body.ariaBusy = "true";
  state.turn += 1;
  alert.textContent = "";
  try {
    await work();
  } catch (error) {
    alert.textContent = error.message;
  } finally {
    document.body.ariaBusy = "false";
  }
}
