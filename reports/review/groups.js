// Saves the one comment on each group of wrong answers.
for (const form of document.forms) {
  const [box, news] = [form.querySelector("textarea"), form.querySelector("output")];
  box.addEventListener("input", () => (news.value = ""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = box.value;
    const group = JSON.parse(form.dataset.group);
    try {
      const done = await post("group-comment", { question: form.dataset.question, group, text, was: box.defaultValue });
      box.defaultValue = text;
      news.className = "";
      news.value = done.warning || (done.action ? `Saved for ${students(done.students)}.` : "Nothing has changed.");
    } catch (error) {
      news.className = "failed";
      news.value = error.message;
    }
  });
}

addEventListener("beforeunload", (event) => {
  const boxes = Array.from(document.querySelectorAll("textarea"));
  if (boxes.some((box) => box.value !== box.defaultValue)) event.preventDefault();
});
