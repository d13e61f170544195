import { randomUUID } from "node:crypto";
import type { Placement } from "../../../core/definitions/actions";
import { invalid } from "../../../core/errors";
import { asText, isObject, type Json, type JsonObject, stringifyJson } from "../../../core/json/json";
import { FORM_TYPE, isJsonType, MULTIPART_TYPE } from "../../../core/tools/http";
import { joinPairs, pairsOf, percentEncoded } from "./styles";

/** One value of a request, under the name that it has there. */
export type Field = Placement & { name: string; value: Json };

export type Body = { type: string; text: string };

function nested(fields: Field[]): JsonObject {
  // Without prototypes, so that a field may be called __proto__.
  const root: JsonObject = Object.create(null);
  for (const { within = [], name, value } of fields) {
    const parent = within.reduce<JsonObject>((outer, key) => {
      outer[key] = Object.assign(Object.create(null), outer[key]);
      return outer[key] as JsonObject;
    }, root);
    parent[name] = value;
  }
  return root;
}

const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** Written as text, not by FormData, because the request is recorded and scrubbed as text. */
function multipart(fields: Field[]): Body {
  const boundary = `reins-${randomUUID()}`;
  const parts = fields.flatMap(({ name, value, contentType, filename }) =>
    [value].flat().map((item) => {
      const type = contentType ?? (typeof item === "object" ? "application/json" : undefined);
      const file = filename === undefined ? "" : `; filename=${quoted(filename)}`;
      const headers = `Content-Disposition: form-data; name=${quoted(name)}${file}\r\n${type ? `Content-Type: ${type}\r\n` : ""}`;
      return `--${boundary}\r\n${headers}\r\n${asText(item)}\r\n`;
    }),
  );
  return { type: `${MULTIPART_TYPE}; boundary=${boundary}`, text: `${parts.join("")}--${boundary}--\r\n` };
}

export function bodyOf(type: string, given: Field[]): Body {
  const whole = given.find((field) => field.in === "whole-body")?.value;
  const named = given.filter((field) => field.in === "body");
  const spread = Object.entries(isObject(whole) ? whole : {}).map(
    ([name, value]): Field => ({ in: "body", name, value }),
  );
  const fields = [...spread, ...named];
  const isOpaque = whole !== undefined && !isObject(whole);
  if (isJsonType(type)) return { type, text: stringifyJson(isOpaque ? whole : nested(fields)) };
  if (isOpaque) return { type, text: asText(whole) };

  const filled = fields.filter(({ value }) => value !== null);
  if (type.startsWith(MULTIPART_TYPE)) return multipart(filled);
  if (type.startsWith(FORM_TYPE))
    return {
      type,
      text: joinPairs(filled.flatMap((field) => pairsOf(field.name, field.value, field, percentEncoded))),
    };
  if (filled.length === 0) return { type, text: "" };
  throw invalid(`A body of type ${type} takes one text input, placed as the whole body.`);
}
