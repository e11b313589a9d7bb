// The events, filtered. Only the rows in sight are in the document.

const ROW = 20;
/** Browsers cap an element's height, so a longer list scrolls by more than a row's height per row. */
const TALLEST = 8_000_000;
/** Kinds that mostly repeat what another event says. */
const MINOR = /^(tag_|cue_(added|removed)|effect_executed|ability_ended)/;

/**
 * The places of the events that pass the filters.
 * @param {View} view
 * @returns {number[]}
 */
function filterLog(view) {
  const { log, words } = view.match;
  const kind = field("log-kind").value;
  const isWanted = words.map((word) => (kind === "main" ? !MINOR.test(word) : !kind || word === kind));
  const focus = field("log-focus").checked ? view.focus?.name : undefined;
  const terms = field("log-filter").value.toLowerCase().split(/\s+/);
  const tests = terms.filter((term) => term && term !== "-").map((term) => {
    const excludes = term.startsWith("-");
    const part = term.slice(excludes ? 1 : 0);
    return { excludes, hits: words.map((word) => word.toLowerCase().includes(part)) };
  });
  const rows = [];
  for (let row = 0; row < log.ticks.length; row++) {
    if (!isWanted[log.kinds[row]]) continue;
    if (focus !== undefined && log.entities[row] !== focus && log.sources[row] !== focus) continue;
    if (tests.every(({ hits, excludes }) => hits[log.texts[row]] !== excludes)) rows.push(row);
  }
  return rows;
}

/**
 * @param {View} view
 * @param {number} row
 * @returns {HTMLElement}
 */
function logRow(view, row) {
  const { log } = view.match;
  const [tick, text] = [log.ticks[row], view.text(log.texts[row])];
  const cells = [clock(secondsAt(view.match, tick), 2), text, view.text(log.kinds[row])];
  const made = make("div", ...cells.map((cell) => make("span", cell)));
  made.title = `tick ${tick}: ${text}`;
  made.className = tick === view.cursor ? "row now" : "row";
  made.onclick = () => view.moveCursor(tick);
  return made;
}

/** @param {View} view */
function showLog(view) {
  const { log } = view.match;
  const host = element("log");
  /** @type {number[]} */
  let rows = [];
  /** @type {number[]} */
  let ticks = [];
  /** The first row in sight, and the scroll position that stands for it. */
  let [first, scrolled] = [0, 0];
  const inSight = () => Math.max(1, Math.floor(host.clientHeight / ROW));
  const lastFirst = () => Math.max(0, rows.length - inSight());
  const travel = () => host.scrollHeight - host.clientHeight;

  const kinds = [...new Set(log.kinds)].map((kind) => view.text(kind)).sort();
  const options = [new Option("main events", "main"), new Option("all events", "")];
  element("log-kind").append(...options, ...kinds.map((kind) => new Option(kind)));
  for (const id of ["log-filter", "log-kind", "log-focus"]) element(id).oninput = filter;
  host.onscroll = () => {
    if (host.scrollTop === scrolled) return;
    scrolled = host.scrollTop;
    first = Math.round((scrolled / Math.max(1, travel())) * lastFirst());
    draw();
  };
  new ResizeObserver(follow).observe(host);
  view.watch(["choice"], filter);
  view.watch(["cursor"], follow);

  function filter() {
    rows = filterLog(view);
    ticks = rows.map((row) => log.ticks[row]);
    const [shown, all] = [rows.length, log.ticks.length].map((count) => count.toLocaleString("en"));
    element("log-count").textContent = `${shown} of ${all} events`;
    element("log-focus-name").textContent = view.text(view.focus?.name);
    element("log-space").style.height = `${Math.min(rows.length * ROW, TALLEST)}px`;
    first = Infinity;
    follow();
  }

  /** Brings the cursor's events into sight, unless some are. */
  function follow() {
    const [start, end] = [countUpTo(ticks, view.cursor - 1), countUpTo(ticks, view.cursor)];
    if (end <= first || start >= first + inSight()) first = Math.max(0, start - 1);
    first = Math.min(first, lastFirst());
    host.scrollTop = (first / Math.max(1, lastFirst())) * travel();
    scrolled = host.scrollTop;
    draw();
  }

  function draw() {
    const shown = rows.slice(first, first + inSight());
    element("log-rows").replaceChildren(...shown.map((row) => logRow(view, row)));
  }
}
