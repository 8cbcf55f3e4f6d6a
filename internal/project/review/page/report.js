// @ts-check
// Draws the report from the JSON in the page. Data only ever becomes text nodes, never markup.

/**
 * @typedef {{plainEdits: number, semanticEdits: number, warnings: number, errors: number}} Tally
 * @typedef {Tally & {oldPath: string, path: string, support?: boolean, semantic?: boolean,
 *   rules: Record<string, number>, kinds: Record<string, number>}} Entry
 * @typedef {{files: Entry[], total: Tally, rules: Record<string, string>, kinds: Record<string, string>,
 *   errorKinds: string[] | null}} Index
 * @typedef {{severity: string, name: string, message: string, advice: string}} Note
 * @typedef {{old?: number, new?: number, before?: string[], after?: string[],
 *   change?: "plain" | "semantic", rules?: string[], notes?: Note[]}} Row
 * @typedef {{path: string, show: string, group: string, name: string}} Filter
 */

const CONTEXT = 3;
/** A longer file is drawn in parts of this many rows. */
const ROWS_AT_ONCE = 1500;
/** With more files than this, folders start closed. */
const FILES_AT_ONCE = 200;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const form = /** @type {HTMLFormElement} */ (byId("filters"));
const pathInput = /** @type {HTMLInputElement} */ (byId("path"));
const topicSelect = /** @type {HTMLSelectElement} */ (byId("topic"));
/** @type {Index} */
const index = JSON.parse(byId("index").textContent ?? "");

/** @type {number[]} The files that pass the filters. */
let listed = [];
let current = -1;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {number} n
 * @param {string} noun
 */
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @param {Tally} tally
 * @returns {[tone: string, amount: number, label: string][]}
 */
const shares = (tally) => [
  ["plain", tally.plainEdits, counted(tally.plainEdits, "plain rename")],
  ["semantic", tally.semanticEdits, `${counted(tally.semanticEdits, "edit")} to read`],
  ["warning", tally.warnings, counted(tally.warnings, "warning")],
  ["error", tally.errors, counted(tally.errors, "error")],
];

function drawSummary() {
  const { plainEdits, semanticEdits, warnings, errors } = index.total;
  byId("headline").textContent =
    `${counted(plainEdits + semanticEdits, "automatic edit")}, ${counted(warnings + errors, "place")} left`;
  for (const [tone, amount, label] of shares(index.total)) {
    byId("legend").append(element("li", tone, label));
    if (amount > 0) byId("chart").appendChild(element("span", tone)).style.flexGrow = String(amount);
  }
  drawBars("rules", "Rules", "semantic");
  drawBars("kinds", "Diagnostics", "warning");
}

/**
 * Draws a bar for each rule or kind of diagnostic, and offers it as a filter.
 * @param {"rules" | "kinds"} group
 * @param {string} label
 * @param {string} tone
 */
function drawBars(group, label, tone) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const file of index.files) {
    for (const [name, n] of Object.entries(file[group])) totals.set(name, (totals.get(name) ?? 0) + n);
  }
  if (totals.size === 0) return byId(group).append(element("p", "empty", "Nothing."));
  /** @param {string} name */
  const isError = (name) => group === "kinds" && Boolean(index.errorKinds?.includes(name));
  const sorted = [...totals].sort((a, b) => Number(isError(b[0])) - Number(isError(a[0])) || b[1] - a[1]);
  const most = Math.max(...totals.values());
  const options = topicSelect.appendChild(element("optgroup", ""));
  options.label = label;
  for (const [name, n] of sorted) {
    const bar = element("span", "bar");
    bar.style.width = `${(100 * n) / most}%`;
    const amount = element("span", "amount", n.toLocaleString("en"));
    const button = element("button", isError(name) ? "error" : tone, element("span", "name", name), bar, amount);
    button.value = `${group}:${name}`;
    button.title = index[group][name] ?? "";
    button.addEventListener("click", () => {
      topicSelect.value = topicSelect.value === button.value ? "" : button.value;
      applyFilters();
    });
    byId(group).append(button);
    options.append(new Option(name, button.value));
  }
}

/** @returns {Filter} */
function readFilter() {
  const [group, name = ""] = topicSelect.value.split(":");
  return { path: pathInput.value.trim().toLowerCase(), show: String(new FormData(form).get("show")), group, name };
}

/** @param {Entry} file */
const hasNotes = (file) => file.warnings + file.errors > 0;

/**
 * @param {Entry} file
 * @param {Filter} filter
 */
function filePasses(file, { path, show, group, name }) {
  return (
    `${file.oldPath}\n${file.path}`.toLowerCase().includes(path) &&
    (show === "all" || hasNotes(file) || (show === "semantic" && Boolean(file.semantic))) &&
    (!group || name in (group === "rules" ? file.rules : file.kinds))
  );
}

/**
 * @param {Row} row
 * @param {Filter} filter
 */
function rowPasses(row, { show, group, name }) {
  const shown = row.notes || (show === "all" && row.change) || (show === "semantic" && row.change === "semantic");
  const names = group === "rules" ? row.rules : row.notes?.map((note) => note.name);
  return Boolean(shown && (!group || names?.includes(name)));
}

function applyFilters() {
  const filter = readFilter();
  listed = [...index.files.keys()].filter((id) => filePasses(index.files[id], filter));
  byId("count").textContent = `${listed.length.toLocaleString("en")} of ${counted(index.files.length, "file")}`;
  for (const button of byId("summary").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === topicSelect.value));
  }
  byId("tree").replaceChildren(drawFolder(listed, ""));
  openFile(listed.includes(current) ? current : mostUrgent());
}

function mostUrgent() {
  /** @param {(file: Entry) => unknown} test */
  const first = (test) => listed.find((id) => test(index.files[id]));
  return first((file) => file.errors) ?? first(hasNotes) ?? first((file) => file.semantic) ?? listed[0] ?? -1;
}

/** @param {number[]} ids */
function badges(ids) {
  return /** @type {const} */ (["error", "warning"]).flatMap((severity) => {
    const n = ids.reduce((sum, id) => sum + index.files[id][`${severity}s`], 0);
    const badge = element("span", `badge ${severity}`, String(n));
    badge.title = counted(n, severity);
    return n > 0 ? [badge] : [];
  });
}

/** @type {WeakMap<Element, () => void>} Fills a folder of the tree, which waits until it is opened. */
const fillers = new WeakMap();

/**
 * @param {number[]} ids the files under the folder
 * @param {string} prefix its path, with the last slash
 */
function drawFolder(ids, prefix) {
  const list = element("ul", "");
  /** @type {Map<string, number[]>} A folder's name ends in a slash. */
  const children = new Map();
  for (const id of ids) {
    const rest = index.files[id].path.slice(prefix.length);
    const name = rest.slice(0, rest.indexOf("/") + 1) || rest;
    if (!children.get(name)?.push(id)) children.set(name, [id]);
  }
  for (const [name, inside] of children) {
    if (!name.endsWith("/")) {
      const link = element("a", "", element("span", "name", name), ...badges(inside));
      link.href = `#${encodeURIComponent(prefix + name)}`;
      link.title = prefix + name;
      link.id = `link-${inside[0]}`;
      list.append(element("li", "", link));
      continue;
    }
    const folder = element("details", "", element("summary", "", ...badges(inside), name));
    const fill = () => void (folder.children.length === 1 && folder.append(drawFolder(inside, prefix + name)));
    folder.dataset.path = prefix + name;
    fillers.set(folder, fill);
    folder.addEventListener("toggle", fill);
    folder.open = listed.length <= FILES_AT_ONCE;
    if (folder.open) fill();
    list.append(element("li", "", folder));
  }
  return list;
}

/** Opens the folders above the current file, and marks it. */
function revealInTree() {
  const tree = byId("tree");
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
  // The collection is live, so the loop reaches the folders that it fills.
  for (const folder of tree.getElementsByTagName("details")) {
    if (index.files[current].path.startsWith(folder.dataset.path ?? "")) {
      folder.open = true;
      fillers.get(folder)?.();
    }
  }
  const link = byId(`link-${current}`);
  link.setAttribute("aria-current", "true");
  const top = link.getBoundingClientRect().top - tree.getBoundingClientRect().top;
  if (top < 0 || top + link.offsetHeight > tree.clientHeight) tree.scrollTop += top - tree.clientHeight / 2;
}

/** @param {number} id */
function openFile(id) {
  current = id;
  const pane = byId("file");
  pane.scrollTop = 0;
  if (id < 0) {
    return pane.replaceChildren(element("p", "empty", index.files.length ? "No file passes the filters." : "Nothing changes."));
  }
  const file = index.files[id];
  const renamed = file.oldPath && file.oldPath !== file.path;
  const facts = shares(file).flatMap(([, amount, label]) => (amount > 0 ? [label] : []));
  if (file.support) facts.unshift("kernport's support header");
  if (!file.oldPath) facts.unshift("new file");
  const heading = element("h2", "", renamed ? `${file.oldPath} → ${file.path}` : file.path);
  pane.replaceChildren(element("div", "title", heading, element("p", "", facts.join(" · "))));
  const hunks = filterHunks(JSON.parse(byId(`rows-${id}`).textContent ?? ""), readFilter());
  if (hunks.length > 0) drawHunks(pane, hunks);
  else pane.append(element("p", "empty", file.plainEdits + file.semanticEdits ? "No line passes the filters." : "Its text does not change."));
  revealInTree();
}

/**
 * Keeps the rows that pass the filters, and those around them.
 * @param {Row[][]} hunks
 * @param {Filter} filter
 */
function filterHunks(hunks, filter) {
  return hunks.flatMap((rows) => {
    /** @type {{start: number, end: number}[]} */
    const runs = [];
    rows.forEach((row, i) => {
      if (!rowPasses(row, filter)) return;
      const last = runs.at(-1);
      if (last && i - CONTEXT <= last.end) last.end = i + 1 + CONTEXT;
      else runs.push({ start: Math.max(i - CONTEXT, 0), end: i + 1 + CONTEXT });
    });
    return runs.map(({ start, end }) => rows.slice(start, end));
  });
}

/**
 * @param {HTMLElement} pane
 * @param {Row[][]} hunks
 */
function drawHunks(pane, hunks) {
  const columns = ["number", "", "number", "", "rule"].map((name) => element("col", name));
  const heads = ["Old line", "Before", "New line", "After", "Rule"].map((name) => element("th", "", name));
  const table = element("table", "", element("colgroup", "", ...columns), element("thead", "", element("tr", "", ...heads)));
  const waiting = hunks.flatMap((rows) => rows.map((row, i) => ({ row, opensHunk: i === 0 })));
  const more = element("button", "more");
  let body = element("tbody", "");
  const drawPart = () => {
    for (const { row, opensHunk } of waiting.splice(0, ROWS_AT_ONCE)) {
      if (opensHunk) body = table.createTBody();
      if (row.old || row.new) body.append(drawRow(row));
      body.append(...(row.notes ?? []).map(drawNote));
    }
    more.textContent = `Show more (${counted(waiting.length, "line")} left)`;
    if (waiting.length === 0) more.remove();
  };
  more.addEventListener("click", drawPart);
  pane.append(table, more);
  drawPart();
}

/** @param {Row} row */
function drawRow(row) {
  const rules = element("td", "rule");
  for (const name of row.rules ?? []) rules.appendChild(element("span", "name", name)).title = index.rules[name] ?? name;
  const before = drawSide(row.old, row.change ? row.before : row.after, row.change ? "removed" : "");
  return element("tr", row.change ?? "", ...before, ...drawSide(row.new, row.after, row.change ? "added" : ""), rules);
}

/**
 * @param {number | undefined} line
 * @param {string[] | undefined} runs classes and texts by turns; a changed word's class ends in "*"
 * @param {string} state
 */
function drawSide(line, runs = [], state) {
  if (!line) state = "absent";
  const code = element("td", `code ${state}`);
  for (let i = 0; i < runs.length; i += 2) {
    const [kind, text] = [runs[i], runs[i + 1]];
    code.append(kind ? element(kind.endsWith("*") ? "mark" : "span", kind.replace("*", ""), text) : text);
  }
  return [element("td", `number ${state}`, String(line ?? "")), code];
}

/** @param {Note} note */
function drawNote({ severity, name, message, advice }) {
  /** @param {string} text */
  const prose = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));
  const what = element("p", "", element("strong", "", `${severity}: `), ...prose(`${message} \`[${name}]\``));
  const box = element("div", `note ${severity}`, what, element("p", "", ...prose(advice)));
  box.tabIndex = -1;
  box.title = index.kinds[name] ?? "";
  const cell = element("td", "", box);
  cell.colSpan = 5;
  return element("tr", "", cell);
}

/**
 * Opens the next or the previous listed file that a test accepts, and reports whether there is one.
 * @param {number} step 1 or -1
 * @param {(file: Entry) => boolean} test
 */
function stepFile(step, test = () => true) {
  for (let at = listed.indexOf(current) + step; at >= 0 && at < listed.length; at += step) {
    if (test(index.files[listed[at]])) {
      openFile(listed[at]);
      history.replaceState(null, "", `#${encodeURIComponent(index.files[current].path)}`);
      byId("file").focus({ preventScroll: true });
      return true;
    }
  }
  return false;
}

/** @param {number} step 1 or -1 */
function stepNote(step) {
  const pane = byId("file");
  const notes = () => {
    for (let more; (more = pane.querySelector("button")); ) more.click();
    const all = [...pane.querySelectorAll("div")].filter((box) => box.matches(".note"));
    return step > 0 ? all : all.reverse();
  };
  const here = notes();
  let next = here.at(here.findIndex((note) => note === document.activeElement) + 1);
  while (!next && stepFile(step, hasNotes)) next = notes().at(0);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  j: () => stepFile(1),
  k: () => stepFile(-1),
  n: () => stepNote(1),
  p: () => stepNote(-1),
  "/": () => pathInput.select(),
};

const linkedFile = () => index.files.findIndex((file) => `#${encodeURIComponent(file.path)}` === location.hash);

document.addEventListener("keydown", (event) => {
  const typing = event.target === pathInput || event.target === topicSelect;
  if (typing && event.key === "Enter" && event.target === pathInput) byId("file").focus();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !(event.key in shortcuts)) return;
  event.preventDefault();
  if (event.key === "/") pathInput.focus();
  else byId("review").scrollIntoView();
  shortcuts[event.key]();
});
// A link may name the file that the address has already, and then the address does not change.
byId("tree").addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (link?.hash === location.hash) openFile(linkedFile());
});
window.addEventListener("hashchange", () => listed.includes(linkedFile()) && openFile(linkedFile()));
form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());

drawSummary();
current = linkedFile();
applyFilters();
