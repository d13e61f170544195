import type { Describable } from "./describe";

/** Offered once a result has been shortened. */
export const READ_RESULT: Describable = {
  name: "ReadResult",
  description: "Reads more of a result that was shortened.",
  schema: {
    type: "object",
    properties: { result: { type: "string" }, offset: { type: "integer", minimum: 0 } },
    required: ["result"],
  },
};
