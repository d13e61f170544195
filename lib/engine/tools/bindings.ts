import type { Binding, Tool } from "../../core/definitions/tool";
import { invalid } from "../../core/errors";
import type { Json, JsonObject } from "../../core/json/json";
import { valueAt } from "../../core/json/json-pointer";
import type { User } from "../../core/run/events";
import { PEOPLE } from "../../core/users";
import type { Secret } from "../../platform/net/scrub";

/** Values that the run's caller supplied, and that the model never sees. */
export type Caller = { user?: User; context?: JsonObject; tokens?: Record<string, string> };

function supplied<Value>(values: Record<string, Value> = {}, key: string, field: keyof Caller): Value {
  if (Object.hasOwn(values, key)) return values[key] as Value;
  throw invalid(`This tool needs "${key}" in the run's ${field}, and the caller did not supply it.`);
}

function fieldOfUser(user: User | undefined, field: string): Json {
  const value = user && valueAt(user as JsonObject, field.split(/\.(.*)/s, 2));
  if (value !== undefined) return value;
  if (field === "email" && user?.issuer === PEOPLE)
    throw invalid("This tool needs the user's email, and theirs is not verified. An admin can verify it under People.");
  throw invalid(`This tool needs the user's ${field}, and ${user ? "this user has none" : "the run has no user"}.`);
}

function boundValue(binding: Binding, caller: Caller): Json {
  if ("value" in binding) return binding.value;
  // The action fills it in from its connection.
  if ("secret" in binding) return null;
  if ("user" in binding) return fieldOfUser(caller.user, binding.user);
  if ("context" in binding) return supplied(caller.context, binding.context, "context");
  return (binding.prefix ?? "") + supplied(caller.tokens, binding.token, "tokens");
}

export function bind({ bindings }: Tool, body: JsonObject, caller: Caller): JsonObject {
  if (!bindings) return body;
  const bound = Object.entries(bindings).map(([input, binding]) => [input, boundValue(binding, caller)]);
  return { ...body, ...Object.fromEntries(bound) };
}

export const secretsOf = ({ tokens = {} }: Caller): Secret[] =>
  Object.values(tokens).map((value) => ({ value, forms: [`Bearer ${value}`] }));
