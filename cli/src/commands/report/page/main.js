// Reads the match, and puts every panel on one view of it.

/** @param {View} view */
function showHeader(view) {
  const { title, tick_rate, first_tick, last_tick } = view.match;
  document.title = element("title").textContent = title;
  element("summary").textContent = `${clock((last_tick - first_tick) / tick_rate, 2)} at ${tick_rate} Hz`;
  const slider = Object.assign(field("slider"), { min: String(first_tick), max: String(last_tick) });
  slider.oninput = () => view.moveCursor(slider.valueAsNumber);
  element("zoom-in").onclick = () => view.zoom(1 / 4);
  element("zoom-out").onclick = () => view.zoom(4);
  element("zoom-all").onclick = () => view.show(first_tick, view.end);
  view.watch(["cursor"], () => {
    slider.valueAsNumber = view.cursor;
    element("clock").textContent = `${clock(view.cursor / tick_rate, 2)} · tick ${view.cursor}`;
  });
}

readMatch(element("match").textContent ?? "").then(
  (match) => {
    const view = new View(match);
    for (const show of [showHeader, showLists, showCurves, showTimeline, showLog]) show(view);
    // The first frame's events and spawns belong to the tick after the start.
    view.moveCursor(match.first_tick + 1);
  },
  (error) => (element("summary").textContent = `This page cannot read its match: ${error}`),
);
