import type { JsonObject } from "../../../core/json/json";
import { isJsonType } from "../../../core/tools/http";
import { listIn, objectIn, resolved, textIn } from "./nodes";

/** The response types: from an Accept parameter, else from the successful responses, else from Swagger's `produces`. */
export function responseTypesOf(document: JsonObject, operation: JsonObject, parameters: JsonObject[]): string[] {
  const parameter = parameters.find((one) => one.in === "header" && textIn(one.name).toLowerCase() === "accept");
  const header = { ...parameter, ...resolvedOrEmpty(document, parameter?.schema) };
  const responses = objectIn(operation.responses);
  const successes = Object.keys(responses).filter((status) => status.startsWith("2"));
  const declared = (successes.length > 0 ? successes : ["default"]).flatMap((status) =>
    Object.keys(objectIn(resolvedOrEmpty(document, responses[status]).content)),
  );
  const sources = [
    [header.const ?? header.default],
    listIn(header.enum),
    declared,
    listIn(operation.produces ?? document.produces),
  ];
  const isType = (text: string) => /^[\w.+*-]+\/[ -~]+$/.test(text);
  return sources.map((types) => types.map(textIn).filter(isType)).find((types) => types.length > 0) ?? [];
}

/** A response that is described in another file is no reason to skip its operation. */
function resolvedOrEmpty(...reference: Parameters<typeof resolved>): JsonObject {
  try {
    return resolved(...reference);
  } catch {
    return {};
  }
}

/** The response type that a model reads best. Undefined if the default Accept header, which prefers JSON, is enough. */
export function acceptFor(types: string[]): string | undefined {
  if (types.includes("application/json") || types.includes("*/*")) return undefined;
  return types.find(isJsonType) ?? types.find((type) => /^text\/|xml|yaml/.test(type)) ?? types[0];
}
