// A lane for each feature, and for each ability, effect and cooldown of the entity in focus.

const LANE = 15;
/** A canvas can be only so tall. */
const MOST_LANES = 500;
const LANE_ORDER = ["feature", "ability", "effect", "cooldown"];

/**
 * The tracks that have anything in view. Effects that do not change in it come last.
 * @param {View} view
 * @returns {Track[]}
 */
function lanesInView(view) {
  /** @type {(ticks: number[]) => boolean} */
  const anyInView = (ticks) => countUpTo(ticks, view.to - 1) > countUpTo(ticks, view.from - 1);
  /** @type {(track: Track) => number} */
  const rank = (track) =>
    track.kind === "effect" && !anyInView(track.ticks) ? LANE_ORDER.length : LANE_ORDER.indexOf(track.kind);
  return [...view.match.features, ...(view.focus?.tracks ?? [])]
    .filter((track) => track.kind !== "attribute")
    .filter((it) => valueAt(it, view.from) || anyInView(it.ticks) || anyInView(it.activations))
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * Draws one lane, in CSS pixels, with its top at y = 0.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Track} track
 * @param {(tick: number) => number} x
 */
function paintLane(pen, view, track, x) {
  const [on, off] = [themed(track.kind), themed("inhibited")];
  const end = countUpTo(track.ticks, view.to - 1);
  pen.textAlign = "left";
  for (let index = Math.max(0, countUpTo(track.ticks, view.from) - 1); index < end; index++) {
    const count = track.values[index];
    if (!count) continue;
    const left = x(Math.max(track.ticks[index], view.from));
    const width = x(Math.min(track.ticks[index + 1] ?? view.to, view.to)) - left;
    pen.fillStyle = count > 0 ? on : off;
    pen.fillRect(left, 2, Math.max(width, 1), LANE - 4);
    const stacks = String(Math.abs(count));
    if (stacks !== "1" && width > 3 + 6 * stacks.length) {
      pen.fillStyle = count > 0 ? "#fff" : themed("ink");
      pen.fillRect(left, 2, 0.5, LANE - 4);
      pen.fillText(stacks, left + 2, LANE / 2 + 1);
    }
  }
  /** @type {(ticks: number[], colour: string) => void} */
  const mark = (ticks, colour) => {
    pen.fillStyle = colour;
    const shown = ticks.slice(countUpTo(ticks, view.from - 1), countUpTo(ticks, view.to - 1));
    for (const tick of shown) pen.fillRect(x(tick), 1, 2, LANE - 2);
  };
  mark(track.activations, on);
  mark(track.cancellations, themed("cancelled"));
}

/** @param {View} view */
function showTimeline(view) {
  const host = element("timeline");
  const plot = new TimePlot(view, host, draw);
  view.watch(["range", "choice"], draw);

  function draw() {
    const all = lanesInView(view);
    const lanes = all.slice(0, MOST_LANES);
    const cut = all.length > lanes.length ? ` (${lanes.length} of ${all.length} lanes)` : "";
    element("timeline-title").textContent = `Timeline of ${view.text(view.focus?.name) || "the world"}${cut}`;
    host.role = "img";
    host.ariaLabel = lanes.map((track) => view.text(track.name)).join(", ");
    plot.replace({
      height: Math.max(lanes.length * LANE + 1, host.clientHeight - 1),
      data: [[view.from, view.to].map((tick) => secondsAt(view.match, tick)), [null, null]],
      series: [{}],
      paint: (drawn) => paint(drawn, lanes),
    });
  }

  /**
   * @param {uPlot} drawn
   * @param {Track[]} lanes
   */
  function paint(drawn, lanes) {
    const pen = drawn.ctx;
    /** @type {(tick: number) => number} */
    const x = (tick) => GUTTER + drawn.valToPos(secondsAt(view.match, tick), "x");
    pen.save();
    pen.scale(uPlot.pxRatio, uPlot.pxRatio);
    pen.textBaseline = "middle";
    pen.font = `11px ${FONT}`;
    for (const track of lanes) {
      pen.textAlign = "right";
      pen.fillStyle = themed("ink");
      pen.fillText(view.text(track.name), GUTTER - 6, LANE / 2 + 1, GUTTER - 12);
      paintLane(pen, view, track, x);
      pen.translate(0, LANE);
    }
    pen.restore();
  }
}
