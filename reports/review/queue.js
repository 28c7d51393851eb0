// Every student's answer to the open question, in groups of those that are equal and marked alike.
const waits = (answer) => answer.state === "waiting" || answer.state === "doubt";
const groupOf = (student) => state.queue.answers.get(student)?.group;

// Asks for a question's answers. If the page has them already, the server sends only those that have changed.
async function fetchQueue(question) {
  const hide = $("hide").checked;
  const share = $("others").checked ? "" : settings.share; // Whose share is listed, or "" for all of the work.
  const known = state.queue?.question === question && state.queue.hide === hide;
  const news = await get("queue", { question, since: known ? state.queue.revision : 0, share });
  return { ...news, hide, share };
}

function takeQueue(news) {
  const answers = news.whole ? new Map() : state.queue.answers;
  const changed = Object.entries(news.answers);
  for (const [student, answer] of changed) {
    const order = `${answer?.label.toLowerCase()}\n${student}`;
    if (answer) answers.set(student, { ...answer, student, name: answer.label, order, kind: kindOf(student, answer) });
    else answers.delete(student);
  }
  const groups = news.whole || changed.length ? grouped(answers, news.hide) : state.queue.groups;
  state.queue = { ...news, answers, groups };
}

// What equal answers share of a mark: all but the personal note.
const withoutNote = (decision) => decision && { points: decision.points, comments: decision.comments };

// Answers of one kind are listed as one. An override is of one student's whole question, so it stands alone.
function kindOf(student, { digest, state, decision, owner }) {
  if (!digest || decision?.override) return JSON.stringify(student);
  return JSON.stringify([digest, state, withoutNote(decision), owner]);
}

function grouped(answers, hide) {
  const sorted = [...answers.values()].sort((one, other) => (one.order < other.order ? -1 : 1));
  const namesakes = new Map();
  const given = new Map();
  for (const answer of sorted) {
    namesakes.set(answer.name, (namesakes.get(answer.name) ?? 0) + 1);
    if (answer.digest && answer.state === "marked" && !answer.decision.override) given.set(answer.digest, answer.decision);
  }
  const groups = new Map();
  for (const answer of sorted) {
    const { kind, state, score, owner, digest, decision } = answer;
    if (!groups.has(kind)) {
      const suggestion = state === "waiting" ? withoutNote(given.get(digest)) : undefined;
      groups.set(kind, { state, score, owner, suggestion, overridden: Boolean(decision?.override), members: [] });
    }
    answer.label = namesakes.get(answer.name) > 1 && !hide ? `${answer.name} (${answer.student})` : answer.name;
    answer.group = groups.get(kind);
    answer.group.members.push(answer);
  }
  return [...groups.values()];
}

const inShare = (group) => !state.queue.share || group.owner === state.queue.share;

// The groups that the list has: those of the share that need a person, and the one that is open.
// In a question that the grader decided for all, they are all listed.
function listedGroups() {
  const share = state.queue.groups.filter(inShare);
  const everyone = $("everyone").checked || share.every((group) => group.state === "automatic" || group.overridden);
  const open = state.shown?.question === state.queue.question && groupOf(state.shown.student);
  return state.queue.groups.filter((group) => group === open || (inShare(group) && (everyone || group.state !== "automatic")));
}

const firstOf = (group) => group?.members[0].student;

// The student of the group before or after this student's. At the end of the list it is the student themselves.
function neighbour(student, step) {
  const groups = listedGroups();
  return firstOf(groups[groups.indexOf(groupOf(student)) + step]) ?? student;
}

// The student of the next group in the share that waits, going round at the end.
function nextWaiting(student) {
  const { groups } = state.queue;
  const after = groups.indexOf(groupOf(student)) + 1;
  return firstOf([...groups.slice(after), ...groups.slice(0, after)].find((group) => waits(group) && inShare(group)));
}
