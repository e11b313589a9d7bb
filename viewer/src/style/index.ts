// The style sheets as text, since they go into the viewer's shadow root.

import controls from "./controls.css" with { type: "text" };
import layout from "./layout.css" with { type: "text" };
import lists from "./lists.css" with { type: "text" };
import log from "./log.css" with { type: "text" };
import plots from "./plots.css" with { type: "text" };
import theme from "./theme.css" with { type: "text" };

export const STYLES = [theme, controls, lists, plots, log, layout].join("");
