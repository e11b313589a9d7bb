// All the tests run in one process, so that they share a browser.

import "./editing.test.ts";
import "./sandbox.test.ts";
import "./simulating.test.ts";
import "./keeping.test.ts";
import "./files.test.ts";
import "./limits.test.ts";
import "./looks.test.ts";
import "./firefox.test.ts";
