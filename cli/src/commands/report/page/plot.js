// What the curves and the timeline share: a time axis, the cursor, and zooming.

/** The room for labels to the left of a plot, in CSS pixels. */
const GUTTER = 150;
const FONT = "system-ui, sans-serif";
const TIME_STEPS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30].concat(
  [1, 2, 5, 10, 15, 30, 60, 180, 600, 6e3, 6e4, 6e5, 6e6].map((minutes) => minutes * 60),
);

/**
 * A colour of the style sheet.
 * @param {string} name
 * @returns {string}
 */
function themed(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

class TimePlot {
  /**
   * @param {View} view
   * @param {HTMLElement} host
   * @param {() => void} draw Calls `replace`.
   */
  constructor(view, host, draw) {
    this.view = view;
    this.host = host;
    /** @type {uPlot | undefined} */
    this.plot = undefined;
    this.line = make("div");
    this.line.className = "time-cursor";
    view.watch(["cursor"], () => this.placeCursor());
    new ResizeObserver(draw).observe(host);
  }

  placeCursor() {
    const { cursor, from, to } = this.view;
    this.line.hidden = cursor < from || cursor >= to;
    const [now, start, end] = [cursor, from, to].map((tick) => secondsAt(this.view.match, tick));
    this.line.style.left = `${(100 * (now - start)) / (end - start)}%`;
  }

  /**
   * Draws anew, with x in seconds.
   * @param {object} parts
   * @param {number} parts.height
   * @param {uPlot.AlignedData} parts.data
   * @param {uPlot.Series[]} parts.series
   * @param {(plot: uPlot) => void} [parts.paint] Draws in place of the series and the axes' labels.
   */
  replace({ height, data, series, paint }) {
    const { view, host } = this;
    const grid = { stroke: themed("line"), width: 1 };
    const axis = { stroke: themed("faint"), font: `11px ${FONT}`, grid, ticks: { show: false } };
    /** @type {(plot: uPlot, left: number) => number} */
    const tickUnder = (plot, left) => tickAt(view.match, plot.posToVal(left, "x"));
    /** @type {uPlot.Axis.DynamicValues} */
    const times = (_plot, splits, _axis, _space, step) =>
      splits.map((seconds) => (paint ? "" : clock(seconds, step < 1 ? 2 : 0)));
    /** @type {uPlot.Options} */
    const options = {
      width: host.clientWidth,
      height,
      padding: [paint ? 0 : 8, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 } },
      scales: {
        x: { time: false, range: [secondsAt(view.match, view.from), secondsAt(view.match, view.to)] },
        y: paint ? { range: [0, 1] } : {},
      },
      axes: [
        { ...axis, size: paint ? 1 : 24, space: 80, incrs: TIME_STEPS, values: times },
        { ...axis, size: GUTTER, ...(paint && { splits: [] }) },
      ],
      series: [{}, ...series],
      hooks: {
        draw: paint ? [paint] : [],
        setSelect: [
          (plot) => {
            const { left, width } = plot.select;
            const [from, to] = [tickUnder(plot, left), tickUnder(plot, left + width)];
            // Zooming replaces this plot, which must first finish with the mouse.
            if (width > 0) setTimeout(() => view.show(from, to));
          },
        ],
      },
    };
    const scrolled = host.scrollTop;
    this.plot?.destroy();
    const plot = (this.plot = new uPlot(options, data, host));
    plot.over.append(this.line);
    plot.over.onclick = (event) => view.moveCursor(tickUnder(plot, event.offsetX));
    this.placeCursor();
    // A plot takes its size a moment after it is made.
    queueMicrotask(() => (host.scrollTop = scrolled));
  }
}
