// The style sheets as text, since they go into the viewer's shadow root.

import controls from "./controls.css";
import layout from "./layout.css";
import lists from "./lists.css";
import log from "./log.css";
import plots from "./plots.css";
import theme from "./theme.css";

export const STYLES = [theme, controls, lists, plots, log, layout].join("");
