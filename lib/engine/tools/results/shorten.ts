import { stringifyJson } from "../../../core/json/json";
import { beginningOf, type Cut, fitJson, lengthOf, parseResult } from "./fit-json";
import { type Content, roomForData } from "./notes";

export type Shortened = Content & { cuts: Cut[] };

/** JSON stays valid and keeps its shape. There are no cuts if dropping its white space was enough. */
export function shorten({ text, limit }: { text: string; limit: number }): Shortened {
  const value = parseResult(text);
  if (typeof value === "string") return shortenText(text, limit);
  const cuts: Cut[] = [];
  const fitted = lengthOf(value, limit) <= limit ? value : fitJson(value, roomForData(limit), "", cuts);
  // Rows come first, because the note explains how to read more of the first cut only.
  cuts.sort((a, b) => Number(b.unit === "rows") - Number(a.unit === "rows"));
  return { text: stringifyJson(fitted), isJson: true, cuts };
}

export function shortenText(text: string, limit: number): Shortened {
  const part = beginningOf(text, roomForData(limit));
  return {
    text: part,
    isJson: false,
    cuts: [{ path: "", unit: "characters", total: text.length, shown: part.length }],
  };
}
