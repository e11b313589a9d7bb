// Scrolls through more rows than a document could hold.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../data/ticks.ts";
import { useSize } from "./size.ts";

/** Browsers cap an element's height, so a longer list moves by more than it is scrolled. */
const TALLEST = 8_000_000;

/** The style sheet sets the height of a row, which `ruler` must have. */
export function useRows(count: number) {
  const [scroller, { height }] = useSize();
  const [ruler, { height: rowHeight }] = useSize();
  /** The row at the top edge, with its fraction. The scroll position follows from it. */
  const [wanted, setTop] = useState(0);
  const lastSet = useRef(0);

  const inSight = rowHeight > 0 ? height / rowHeight : 0;
  const lastTop = Math.max(0, count - inSight);
  const top = clamp(wanted, 0, lastTop);
  const fullHeight = Math.min(count * rowHeight, TALLEST);
  const travel = Math.max(1, fullHeight - height);
  const scrollTop = lastTop > 0 ? (top / lastTop) * travel : 0;

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || Math.abs(lastSet.current - scrollTop) < 1) return;
    element.scrollTop = scrollTop;
    lastSet.current = element.scrollTop;
  }, [scroller, scrollTop]);

  return {
    scroller,
    ruler,
    height,
    fullHeight,
    /** How many whole rows fit. */
    page: Math.floor(inSight),
    first: Math.floor(top),
    end: Math.min(count, Math.ceil(top + inSight)),
    /** Where the first row is, in pixels. */
    offset: scrollTop - (top % 1) * rowHeight,
    onScroll() {
      const now = scroller.current?.scrollTop ?? 0;
      if (now === lastSet.current) return;
      lastSet.current = now;
      setTop((now / travel) * lastTop);
    },
    /** Scrolls as little as it must. */
    reveal(row: number) {
      setTop(clamp(top, row + 1 - inSight, row));
    },
    /** Puts `start` near the top, unless some of the rows from there to `end` are in sight. */
    approach(start: number, end: number, always: boolean) {
      const isInSight = end > top && start + 1 <= top + inSight;
      if (always || !isInSight) setTop(start - Math.floor(inSight / 4));
    },
  };
}
