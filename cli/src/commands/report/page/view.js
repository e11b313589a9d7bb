// What the reader is looking at. Panels change it, and redraw when told.

/** @typedef {"cursor" | "range" | "choice"} Change */

const COLOURS = [
  "#3b74d9", "#e8890c", "#1f9d6b", "#8b5cd6", "#d6409f",
  "#0e9fb8", "#8a6d3b", "#7a9a01", "#5d6b82", "#b42318",
];

class View {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    this.cursor = match.first_tick;
    this.from = match.first_tick;
    // A long match opens on its first minute, since the whole of it is too dense to read.
    const start = secondsAt(match, this.from);
    this.to = secondsAt(match, this.end) > start + 120 ? Math.round(tickAt(match, start + 60)) : this.end;
    /** @type {Entity | undefined} The entity whose attributes and timeline are shown. */
    this.focus = match.entities[0];
    /** The entities that have a curve. */
    this.charted = new Set(match.entities.slice(0, 3));
    this.attribute = busiestAttribute(match);
    /** @type {Record<Change, (() => void)[]>} */
    this.watchers = { cursor: [], range: [], choice: [] };
  }

  /** One past the last tick, so that the last state has a width. */
  get end() {
    return this.match.last_tick + 1;
  }

  /**
   * Draws now, and after each of these changes.
   * @param {Change[]} changes
   * @param {() => void} draw
   */
  watch(changes, draw) {
    for (const change of changes) this.watchers[change].push(draw);
    draw();
  }

  /** @param {Change} change */
  tell(change) {
    for (const draw of this.watchers[change]) draw();
  }

  /**
   * Moves the cursor, and the range with it if it would leave.
   * @param {number} tick
   */
  moveCursor(tick) {
    this.cursor = Math.max(this.match.first_tick, Math.min(Math.floor(tick), this.match.last_tick));
    if (this.cursor < this.from || this.cursor >= this.to) this.zoom(1);
    this.tell("cursor");
  }

  /**
   * Scales the range, around the cursor.
   * @param {number} factor
   */
  zoom(factor) {
    const half = ((this.to - this.from) * factor) / 2;
    this.show(this.cursor - half, this.cursor + half);
  }

  /**
   * Shows these ticks, or as many of the nearest.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const length = Math.min(Math.max(Math.round(to - from), 4), this.end - this.match.first_tick);
    this.from = Math.max(this.match.first_tick, Math.min(Math.round(from), this.end - length));
    this.to = this.from + length;
    this.tell("range");
  }

  /**
   * @param {number | undefined} word
   * @returns {string}
   */
  text(word) {
    return this.match.words[word ?? 0];
  }

  /**
   * @param {Entity} entity
   * @returns {string}
   */
  colour(entity) {
    return COLOURS[this.match.entities.indexOf(entity) % COLOURS.length];
  }
}

/**
 * The attribute that changed most often.
 * @param {Match} match
 * @returns {number | undefined}
 */
function busiestAttribute(match) {
  /** @type {Map<number, number>} */
  const changes = new Map();
  for (const { kind, name, ticks } of match.entities.flatMap((entity) => entity.tracks)) {
    if (kind === "attribute") changes.set(name, (changes.get(name) ?? 0) + ticks.length);
  }
  return [...changes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
function field(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function make(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}
