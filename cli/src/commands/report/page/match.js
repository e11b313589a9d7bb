// The match as the command line embedded it, and what the panels ask of it.

/**
 * How one thing stood after each tick in which it changed; null while it is absent.
 * @typedef {object} Track
 * @property {"attribute" | "ability" | "effect" | "cooldown" | "feature"} kind
 * @property {number} name A word.
 * @property {number[]} ticks
 * @property {(number | null)[]} values A value, or a count of runs or stacks; negative if inhibited.
 * @property {number[]} activations The ticks at which an ability started.
 * @property {number[]} cancellations
 */

/**
 * @typedef {object} Entity
 * @property {number} name A word that stands for this entity alone.
 * @property {Track[]} tracks
 */

/**
 * One column for each field of an event. All but `ticks` hold words.
 * @typedef {object} Log
 * @property {number[]} ticks
 * @property {number[]} kinds
 * @property {number[]} entities
 * @property {number[]} sources
 * @property {number[]} texts
 */

/**
 * From this tick, which is at this time, there are `rate` ticks in a second.
 * @typedef {object} Pace
 * @property {number} tick
 * @property {number} seconds
 * @property {number} rate
 */

/**
 * @typedef {object} Match
 * @property {string} title
 * @property {Pace[]} paces The first is from tick 0, and each other from a reload.
 * @property {number} first_tick
 * @property {number} last_tick
 * @property {string[]} words Every text. Elsewhere, a word is a place in this list.
 * @property {Entity[]} entities
 * @property {Track[]} features
 * @property {Log} log
 */

/**
 * Unpacks the match, in which ticks are stored as gaps.
 * @param {string} json
 * @returns {Promise<Match>}
 */
async function readMatch(json) {
  const { title, story } = JSON.parse(json);
  const text = atob(story);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Match} */
  const match = { title, ...(await new Response(stream).json()) };
  const tracks = [...match.features, ...match.entities.flatMap((entity) => entity.tracks)];
  const columns = tracks.flatMap((track) => [track.ticks, track.activations, track.cancellations]);
  for (const ticks of [match.log.ticks, ...columns]) {
    for (let index = 1; index < ticks.length; index++) ticks[index] += ticks[index - 1];
  }
  return match;
}

/**
 * How many of some rising ticks are at or before `tick`.
 * @param {ArrayLike<number>} ticks
 * @param {number} tick
 * @returns {number}
 */
function countUpTo(ticks, tick) {
  let [low, high] = [0, ticks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ticks[middle] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Track | undefined} track
 * @param {number} tick
 * @returns {number | null}
 */
function valueAt(track, tick) {
  return track?.values[countUpTo(track.ticks, tick) - 1] ?? null;
}

/**
 * @param {Entity} entity
 * @param {number | undefined} name
 * @returns {Track | undefined}
 */
function attributeOf(entity, name) {
  return entity.tracks.find((track) => track.kind === "attribute" && track.name === name);
}

/**
 * @param {Match} match
 * @param {number} tick
 * @returns {number}
 */
function secondsAt({ paces }, tick) {
  const pace = paces.reduce((last, each) => (each.tick <= tick ? each : last));
  return pace.seconds + (tick - pace.tick) / pace.rate;
}

/**
 * The tick at a time, with its fraction.
 * @param {Match} match
 * @param {number} seconds
 * @returns {number}
 */
function tickAt({ paces }, seconds) {
  const pace = paces.reduce((last, each) => (each.seconds <= seconds ? each : last));
  return pace.tick + (seconds - pace.seconds) * pace.rate;
}

/**
 * Minutes and seconds, such as 2:05.50.
 * @param {number} seconds
 * @param {number} decimals
 * @returns {string}
 */
function clock(seconds, decimals) {
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}
