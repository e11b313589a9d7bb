// Reads the match, and puts every panel on one view of it.

/** @param {View} view */
function showHeader(view) {
  const { title, paces, first_tick, last_tick } = view.match;
  document.title = element("title").textContent = title;
  const length = secondsAt(view.match, last_tick) - secondsAt(view.match, first_tick);
  const rates = paces.slice(countUpTo(paces.map((it) => it.tick), first_tick) - 1).map((it) => it.rate);
  element("summary").textContent = `${clock(length, 2)} at ${rates.join(", then ")} Hz`;
  const slider = Object.assign(field("slider"), { min: String(first_tick), max: String(last_tick) });
  slider.oninput = () => view.moveCursor(slider.valueAsNumber);
  element("zoom-in").onclick = () => view.zoom(1 / 4);
  element("zoom-out").onclick = () => view.zoom(4);
  element("zoom-all").onclick = () => view.show(first_tick, view.end);
  view.watch(["cursor"], () => {
    slider.valueAsNumber = view.cursor;
    element("clock").textContent = `${clock(secondsAt(view.match, view.cursor), 2)} · tick ${view.cursor}`;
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
