// All the tests run in one process, so that they share a browser and the reports.

import "./clock.test.ts";
import "./why.test.ts";
import "./plots.test.ts";
import "./log.test.ts";
import "./address.test.ts";
import "./looks.test.ts";
import "./component.test.ts";
import "./arena.test.ts";
import "./firefox.test.ts";
