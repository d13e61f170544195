import { isObject, type Json, type JsonObject } from "@/lib/core/json/json";
import { exampleOf } from "@/lib/core/json/schema-example";
import type { Rank } from "@/lib/core/roles";
import { wordsOf } from "@/lib/core/text/words";
import { requiredOf } from "@/lib/core/tools/tool-rules";
import { API_URL } from "../../data/api";
import { curlOf, type Example } from "./curl";

/** One entry of the reference. */
export type Route = {
  id: string;
  group: string;
  method: string;
  path: string;
  summary: string;
  notes?: string;
  /** Left out where no API key is needed. */
  role?: Rank;
  takesLimitedKeys?: boolean;
  parameters?: JsonObject;
  query?: JsonObject;
  body?: JsonObject;
  response?: JsonObject;
  /** Overrides the example that is generated from the schemas. */
  example?: Pick<Example, "headers" | "body">;
};

type Content = { content?: Record<string, { schema?: JsonObject }> };
type Parameter = { name: string; in: string; required?: boolean; schema: JsonObject };

type Operation = {
  operationId: string;
  summary: string;
  "x-role": Rank;
  "x-limited-keys"?: boolean;
  parameters?: Parameter[];
  requestBody?: Content;
  responses: Record<string, Content>;
};

export type OpenApi = { paths: Record<string, Record<string, Operation>> };

/** The generated examples for these routes would delete runs if someone ran them as copied. */
const SAFE_EXAMPLES: Record<string, Route["example"]> = {
  "history.removeMany": { body: { runs: { agent: "AGENT" } } },
  "history.setRetention": { body: { days: null } },
};

const jsonIn = (given?: Content) => given?.content?.["application/json"]?.schema;

function asSchema(all: Parameter[] = [], place: string): JsonObject {
  const parameters = all.filter((parameter) => parameter.in === place);
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

function groupOf(operationId: string): string {
  const words = wordsOf(operationId.split(".")[0] ?? "").join(" ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const routesOf = ({ paths }: OpenApi): Route[] =>
  Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      id: operation.operationId,
      group: groupOf(operation.operationId),
      method: method.toUpperCase(),
      path: API_URL + path,
      summary: operation.summary,
      role: operation["x-role"],
      takesLimitedKeys: operation["x-limited-keys"],
      parameters: asSchema(operation.parameters, "path"),
      query: asSchema(operation.parameters, "query"),
      body: jsonIn(operation.requestBody),
      response: jsonIn(operation.responses["200"]),
      example: SAFE_EXAMPLES[operation.operationId],
    })),
  );

const placeholderOf = (field: string) => wordsOf(field).join("_").toUpperCase();

/** What a schema requires, with a name in capitals wherever the reader has to fill something in. */
function exampleFor(schema: JsonObject): JsonObject {
  const named = (field: string, value: Json): Json => {
    if (Array.isArray(value)) return value.map((item) => named(field, item));
    if (value === Number.MIN_SAFE_INTEGER) return 1;
    if (!isObject(value)) return value === "example" ? placeholderOf(field) : value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, named(key, inner)]));
  };
  return named("", exampleOf(schema)) as JsonObject;
}

export function curlFor({ method, path, role, query = {}, body, example }: Route, origin: string): string {
  const search = new URLSearchParams(requiredOf(query).map((field) => [field, placeholderOf(field)]));
  const url =
    origin + path.replace(/\{(\w+)\}/g, (_, field) => placeholderOf(field)) + (search.size ? `?${search}` : "");
  return curlOf({ method, url, open: !role, body: body && exampleFor(body), ...example });
}

export function matches({ group, method, path, summary }: Route, search: string): boolean {
  const text = `${group} ${method} ${path} ${summary}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
