import type { Status } from "./generated/types.js";
import type { ErrorDetails } from "./readings.js";

/** A call failed. A refusal is no error: it is in the command's `Outcome`. */
export class TickwrightError extends Error {
  override readonly name = "TickwrightError";

  constructor(
    readonly status: Status,
    message: string,
    /** The status says which of them it has. */
    readonly details: ErrorDetails = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
