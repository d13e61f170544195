import type { JsonObject } from "../../../core/json/json";
import { responseTypesOf } from "./accept";
import { listIn, objectIn, resolved } from "./nodes";

const METHOD_KEYS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

export type Operation = { operation: JsonObject; responseTypes: string[] };

export type FoundOperation = { method: string; path: string } & (Operation | { error: unknown });

function attempt(where: { method: string; path: string }, read: () => FoundOperation[]): FoundOperation[] {
  try {
    return read();
  } catch (error) {
    return [{ ...where, error }];
  }
}

/** Every operation, with its references followed and what it inherits from its path filled in. */
export function operationsOf(document: JsonObject): FoundOperation[] {
  const paths = Object.entries(objectIn(document.paths)).filter(([path]) => !path.startsWith("x-"));
  return paths.flatMap(([path, node]) =>
    attempt({ method: "*", path }, () => {
      const item = resolved(document, node);
      const own = Object.entries(item).filter(([key]) => METHOD_KEYS.includes(key.toLowerCase()));
      return [...own, ...Object.entries(objectIn(item.additionalOperations))].flatMap(([key, value]) => {
        const where = { method: key.toUpperCase(), path };
        return attempt(where, () => {
          const whole = resolved(document, value);
          const { responses, callbacks, ...operation } = whole;
          const all = [...listIn(item.parameters), ...listIn(operation.parameters)].map((one) =>
            resolved(document, one),
          );
          const parameters = [...new Map(all.map((one) => [`${one.in} ${one.name}`, one])).values()];
          const servers = listIn(operation.servers ?? item.servers);
          const responseTypes = responseTypesOf(document, whole, parameters);
          return [{ ...where, responseTypes, operation: { ...operation, parameters, servers } }];
        });
      });
    }),
  );
}
