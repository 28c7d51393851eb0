// A click on a heading sorts by its column, and a second click reverses the order.
// Only the first rows are shown until all are asked for, since laying out thousands takes seconds. All are printed.
// The search and the order are kept in the address, so that Back returns to them.
const FIRST_ROWS = 250;
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae" };

// Returns a text in small letters and without accents.
const folded = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[øłđıßæ]/g, (letter) => PLAIN_LETTERS[letter]);

for (const table of document.querySelectorAll("table.sortable")) {
  const names = new Intl.Collator(undefined, { numeric: true });
  const tools = table.closest("section").querySelector(".tools");
  const [search, count, all] = tools.children;
  const headings = Array.from(table.tHead.rows[0].cells);
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => ({ row, name: folded(row.cells[0].textContent) }));
  const view = new URLSearchParams(location.hash.slice(1));

  const show = () => {
    const wanted = folded(search.value.trim());
    const fitting = rows.filter(({ name }) => name.includes(wanted));
    const most = view.has("all") ? Infinity : FIRST_ROWS;
    body.replaceChildren();
    fitting.forEach(({ row }, place) => body.append(Object.assign(row, { hidden: place >= most })));
    all.hidden = fitting.length <= most;
    tools.classList.toggle("searching", Boolean(wanted));
    count.value = "";
    if (wanted) count.value = `${fitting.length} found`;
    else if (!all.hidden) count.value = `The first ${most} of ${fitting.length}`;
  };

  const sort = () => {
    const heading = headings[view.get("sort")];
    if (!heading) return;
    const direction = view.get("order") === "descending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    for (const each of rows) each.number = Number(each.row.cells[heading.cellIndex].dataset.n ?? 0);
    rows.sort((a, b) => direction * (a.number - b.number || names.compare(a.name, b.name)));
  };

  const change = (settings) => {
    for (const [name, value] of Object.entries(settings)) view.set(name, value);
    location.replace(`#${view}`);
    if ("sort" in settings) sort();
    show();
  };

  search.addEventListener("input", () => change({ find: search.value }));
  all.addEventListener("click", () => change({ all: 1 }));
  table.tHead.addEventListener("click", (event) => {
    const heading = event.target.closest("th");
    if (!heading) return;
    const order = heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
    change({ sort: heading.cellIndex, order });
  });

  search.value = view.get("find") ?? "";
  sort();
  show();
}
