import { stringifyJson } from "../../../core/json/json";
import type { Describable } from "./describe";

export type ReadResultInput = {
  result: string;
  path?: string;
  offset?: number;
  search?: string;
  where?: string;
  fields?: string[];
};

/** Offered once a result has been shortened. */
export const READ_RESULT: Describable = {
  name: "ReadResult",
  description: "Reads on in a result that was shortened, or searches, filters and counts all of its rows.",
  schema: {
    type: "object",
    properties: {
      result: { type: "string", description: "The id in the shortened result's note" },
      path: { type: "string", description: "The part to read, such as /items. By default the largest" },
      offset: { type: "integer", minimum: 0, description: "How many rows, or characters of a text, to skip" },
      search: { type: "string", description: "Keeps the rows or lines that contain all of these words" },
      where: { type: "string", description: "Keeps the rows that match, such as: state=open and price<20" },
      fields: { type: "array", items: { type: "string" }, description: "Shows only these fields, so more rows fit" },
    },
    required: ["result"],
  },
};

/**
 * The id by which the model refers to a file. It is short enough to copy, and starts with a letter so that the model
 * does not write it as a number.
 */
export const resultIdOf = (file: string): string => `r${file.slice(0, 8)}`;

export const howToReadOn = (input: ReadResultInput): string =>
  `To read on, call ${READ_RESULT.name} with ${stringifyJson(input)}.`;

/** The command protocol's prompt does not list ReadResult, so this text must be enough to use it. */
export const howToFilter = (hasRows: boolean): string =>
  hasRows
    ? 'To count or find rows among all of them, leave out "offset" and add "where":"field=value" or "search":"words". Add "fields":["a","b"] to fit more rows.'
    : 'To find something in all of it, leave out "offset" and add "search":"words".';
