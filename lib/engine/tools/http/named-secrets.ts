import { unescape as decode } from "node:querystring";
import type { Connection } from "../../../core/definitions/connection";
import { NotSentError } from "../../../core/errors";
import { tryParseJson } from "../../../core/json/json";
import { flatten, typeOf } from "../../../core/json/schema-node";
import { DISTINCTIVE_LENGTH } from "../../../core/tools/likely-secrets";
import { placementOf, propertiesOf } from "../../../core/tools/tool-rules";
import type { Secret } from "../../../platform/net/scrub";
import type { ActionHandler } from "../action";
import { secretsOfKey } from "./key-secrets";
import { percentEncoded } from "./styles";

function secretNamed({ secrets }: Connection, name: string): string {
  const value = secrets?.find((secret) => secret.name === name)?.value;
  if (value === undefined)
    throw new NotSentError(
      "invalid_input",
      `The connection has no secret named "${name}". Enter it under Connections.`,
    );
  return value;
}

/**
 * The secret was copied from a path, so characters that are valid there stay unescaped, such as a bot token's colon.
 */
function inPath(before: string, value: string, secrets: Secret[]): string {
  const written = value.replace(/[^\w.~!$&'()*+,;=:@%/-]+/g, percentEncoded);
  // A short secret could be ordinary data, so it is masked only together with the path segment before it.
  const lead = before.match(/(\/[^/{}]*)?\/[^/{}]*$/)?.[0] ?? "";
  const forms = written.length < DISTINCTIVE_LENGTH ? [lead + written] : [];
  secrets.push({ value: written, forms }, { value: decode(written) });
  return written;
}

/** Fills each {name} in the path of the connection's own address, and returns what to mask. */
export function addAddressSecrets(url: URL, connection: Connection): Secret[] {
  const secrets: Secret[] = [];
  if (!connection.secrets) return secrets;
  const base = new URL(connection.baseUrl).pathname.replace(/\/+$/, "");
  // Fill only the base path. Braces later in the path could come from an input.
  if (!url.pathname.startsWith(base)) return secrets;
  const fill = (_: string, name: string, at: number) =>
    inPath(base.slice(0, at), secretNamed(connection, name), secrets);
  url.pathname = base.replace(/%7B([\w-]+)%7D/g, fill) + url.pathname.slice(base.length);
  return secrets;
}

/** Supplies the inputs that are bound to secrets of the connection. */
export const withBoundSecrets =
  (handler: ActionHandler<"http">): ActionHandler<"http"> =>
  (action, input, context) => {
    const { tool, secrets } = context;
    let [filledAction, filledInput] = [action, input];
    for (const [key, binding] of Object.entries(tool.bindings ?? {})) {
      if (!("secret" in binding)) continue;
      const value = secretNamed(context.connection(), binding.secret);
      const placement = placementOf(action, key);
      const { name = key } = placement;
      secrets.push(...secretsOfKey(name, value));
      if (placement.in === "path") {
        const { path, inputs } = filledAction;
        filledAction = {
          ...action,
          path: path.replaceAll(`{${name}}`, (_, at) => inPath(path.slice(0, at), value, secrets)),
          inputs: { ...inputs, [key]: placement },
        };
      } else {
        const type = typeOf(flatten(propertiesOf(tool.inputSchema)[key], tool.inputSchema)) ?? "string";
        filledInput = { ...filledInput, [key]: type === "string" ? value : (tryParseJson(value) ?? value) };
      }
    }
    return handler(filledAction, filledInput, context);
  };
