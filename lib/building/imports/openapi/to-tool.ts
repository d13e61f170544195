import { withTags } from "../../../core/definitions/tag-filter";
import type { JsonObject } from "../../../core/json/json";
import { LIMITS } from "../../../core/limits";
import { METHODS, usuallyHasBody } from "../../../core/tools/http";
import { descriptionFrom, nameOfRequest, nounsOf, type ToolCandidate, toolNameFrom } from "../candidate";
import { inputSchemaOf, nameInputs, withPlacements } from "../inputs";
import { acceptFor } from "./accept";
import { bodyOf, rulesFor } from "./body";
import { credentialTest } from "./connection";
import { listIn, objectIn, proseIn, resolved, textIn } from "./nodes";
import type { Operation } from "./operations";
import { parameterSlots } from "./parameters";
import { Schemas } from "./schemas";

function descriptionOf({ summary, description, deprecated }: JsonObject): string {
  const [short, long] = [proseIn(summary), proseIn(description)];
  // A summary gets a full stop, or it would run into the description where the two are shown on one line.
  const heading = long ? short.replace(/[\p{sc=Latin}\d]$/u, "$&.") : short;
  const lines = [deprecated === true && "Deprecated.", !long.includes(short) && heading, long];
  return descriptionFrom(lines.filter(Boolean).join("\n"));
}

/** Throws the reason if the operation cannot be a tool. */
export function toolFor(
  document: JsonObject,
  verb: string,
  fullPath: string,
  { operation, responseTypes }: Operation,
): Pick<ToolCandidate, "name" | "tool"> {
  const method = METHODS.find((known) => known === verb);
  if (!method) throw new Error(`The method ${verb} is not supported.`);
  // Some documents add a fragment in order to list one path twice.
  const path = fullPath.replace(/#.*/, "");
  const schemas = new Schemas(document);
  const parameters = parameterSlots(
    path,
    listIn(operation.parameters).map(objectIn),
    schemas,
    credentialTest(document),
  );
  const body = bodyOf(method, resolved(document, operation.requestBody), schemas);
  const { bodyType, slots } = body;
  const inputs = nameInputs([...parameters, ...slots]);

  const sendsBody = slots.length > 0 || usuallyHasBody(method);
  const saysType = sendsBody && bodyType !== "application/json";
  const accept = acceptFor(responseTypes);
  const tags = listIn(operation.tags)
    .map((tag) => textIn(tag).trim().slice(0, LIMITS.nameLength).normalize())
    .filter(Boolean);
  const id = textIn(operation.operationId).trim();
  return {
    name: id ? toolNameFrom(id) : nameOfRequest(method, path),
    tool: {
      description: descriptionOf(operation) || `${method} ${path}`,
      tags: withTags([], tags.length > 0 ? tags : nounsOf(path).slice(0, 1)),
      inputSchema: schemas.complete({ ...inputSchemaOf(inputs), ...rulesFor(body, inputs) }),
      action: withPlacements(
        {
          kind: "http",
          connection: "",
          method,
          path,
          ...(saysType && { bodyType }),
          ...(accept && { headers: { Accept: accept } }),
        },
        inputs,
      ),
    },
  };
}
