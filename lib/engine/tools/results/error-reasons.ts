import type { Tool } from "../../../core/definitions/tool";
import { isObject, type Json, sameJson, stringifyJson, tryParseJson } from "../../../core/json/json";
import { propertiesOf } from "../../../core/tools/tool-rules";
import type { ActionReply } from "../action";
import { SHORT_TEXT } from "./long-text";

const REASON_LENGTH = 500;
const MAX_DEPTH = 8;

/** The field names that APIs use for the reason of a failure, or for a list of reasons. */
const REASON =
  /^((error|err|fault)[_-]?)?(message|msg|code|reason|detail|status|hint|cause)s?$|^(error|fault|problem|issue|violation)s?$|^(error|fault)[_-]?(description|summary|string|text|type)$/i;
/** A data record could have these fields too, so they count only inside an error object. */
const PART_OF_A_REASON = /^(title|type|description|field|loc|path|param|parameter|pointer|source)$/i;

const WITHHELD = "The rest of the response is withheld, because the tool trims its results.";

function reasonsInJson(value: Json, inputs: string[], depth: number): Json | undefined {
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => reasonsInJson(item, inputs, depth + 1)).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  const keys = Object.keys(value);
  const isAnError = keys.every((key) => REASON.test(key) || PART_OF_A_REASON.test(key)) || keys.some(saysWhy);
  const fields = Object.entries(value).flatMap(([key, item]) => {
    // Validation errors come as lists of messages under the names of the inputs.
    const counts =
      REASON.test(key) || (isAnError && PART_OF_A_REASON.test(key)) || (inputs.includes(key) && Array.isArray(item));
    const kept = counts ? reasonsInJson(item, inputs, depth + 1) : undefined;
    return kept === undefined ? [] : [[key, kept]];
  });
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

const saysWhy = (key: string) => /^(message|msg|detail|code|instance)$/i.test(key);

/** A page's title, headings and first paragraph, or the elements of XML that are named like reasons. */
function reasonsInMarkup(markup: string, isPage: boolean): string {
  const elements = [
    ...markup.matchAll(/<(?:\w+:)?(\w+)(?:\s[^<>]*)?>((?:[^<]|<\/?(?:a|b|i|em|strong|br)\b[^<>]*>){1,500})/g),
  ];
  const paragraph = elements.find(([, name]) => name?.toLowerCase() === "p");
  return elements
    .filter((element) =>
      isPage ? element === paragraph || /^(title|h1|h2)$/i.test(`${element[1]}`) : REASON.test(`${element[1]}`),
    )
    .map(([, , text = ""]) => text.replace(/<[^<>]*>/g, "").trim())
    .filter(Boolean)
    .join("\n");
}

/** Finds where structured data starts. An error may have plain text before the data, or no data at all. */
const DATA_START = /\{|\[\s*[[{"]|<[?!a-z]|Failing row contains/i;

/**
 * The part of an error response that the model may see, for a tool that trims its results. The trim expression was
 * written for a success and does not apply. So this keeps only what explains the failure, and drops any data records.
 */
export function reasonsIn({ text, pageUrl }: ActionReply, tool: Tool): string {
  const body = text.slice(0, SHORT_TEXT).trim();
  const start = body.search(DATA_START);
  const words = (start < 0 ? body : body.slice(0, start)).slice(0, REASON_LENGTH).toWellFormed();
  const data = start < 0 ? "" : body.slice(start);
  if (words === body) return body;
  if (data.startsWith("<")) {
    const [reasons = ""] = reasonsInMarkup(data, pageUrl !== undefined).split("{", 1);
    return `${words}${reasons.slice(0, REASON_LENGTH).toWellFormed()}\n${WITHHELD}`.trim();
  }
  const json = tryParseJson(data);
  const kept =
    isObject(json) || Array.isArray(json)
      ? reasonsInJson(json, Object.keys(propertiesOf(tool.inputSchema)), 0)
      : undefined;
  const reasons = kept === undefined ? "" : stringifyJson(kept);
  return reasons && sameJson(kept, json) ? words + reasons : `${words}${reasons}\n${WITHHELD}`.trim();
}
