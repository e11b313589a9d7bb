// One attribute over time, for each entity that is ticked.

/**
 * The points of a track that are in view, with one at each edge.
 * @param {View} view
 * @param {Track} track
 * @returns {[number[], (number | null)[]]}
 */
function pointsInView(view, track) {
  const ticks = [view.from];
  const values = [valueAt(track, view.from)];
  const end = countUpTo(track.ticks, view.to - 1);
  for (let index = countUpTo(track.ticks, view.from); index < end; index++) {
    // The line runs on until the attribute goes.
    if (track.values[index] === null) {
      ticks.push(track.ticks[index] - 0.01);
      values.push(track.values[index - 1]);
    }
    ticks.push(track.ticks[index]);
    values.push(track.values[index]);
  }
  ticks.push(view.to);
  values.push(valueAt(track, view.to - 1));
  return [ticks.map((tick) => secondsAt(view.match, tick)), values];
}

/** @param {View} view */
function showCurves(view) {
  const host = element("curves");
  const plot = new TimePlot(view, host, draw);
  view.watch(["range", "choice"], draw);

  function draw() {
    element("curves-title").textContent = view.text(view.attribute) || "No attributes";
    const curves = [...view.charted].flatMap((entity) => {
      const track = attributeOf(entity, view.attribute);
      return track ? [{ entity, points: pointsInView(view, track) }] : [];
    });
    plot.replace({
      height: host.clientHeight,
      data: curves.length ? uPlot.join(curves.map((curve) => curve.points)) : [[]],
      series: curves.map(({ entity }) => ({
        stroke: view.colour(entity),
        width: entity === view.focus ? 2 : 1,
        paths: uPlot.paths.stepped?.({ align: 1 }),
        points: { show: false },
      })),
    });
  }
}
