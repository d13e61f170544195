import { isObject } from "../../core/json/json";
import { escapeRegExp } from "../../core/text/words";
import {
  DISTINCTIVE_LENGTH,
  isCredential,
  isNamedSecret,
  secretsWithin,
  WELL_KNOWN_KEYS,
} from "../../core/tools/likely-secrets";
import { placementOf } from "../../core/tools/tool-rules";
import type { Item } from "./items";
import type { Path } from "./yaml";

// Secrets belong in connections, which are not exported. This file keeps secrets that were typed elsewhere out of
// exports.

/** It differs from the mask in traces, because tests' mocks contain that mask as ordinary text. */
export const WITHHELD = "<secret withheld>";

/** Patterns for named values in an action's path and code: `lead` matches the name, and `value` what follows it. */
const NAMED_VALUES: Record<string, { lead: RegExp; value: string }> = {
  path: { lead: /[?&]([\w.-]+)=/g, value: "[^&#{}]+" },
  code: { lead: /\b(\w{1,64})["']? ?[:=] ?["'`]/g, value: "[^\\s\"'`]{8,}(?=[\"'`])" },
};

/** Whether the name of a header, a fixed input or a test's context value says that it is a secret. */
function isSecretField(item: Item, path: Path, value: string): boolean {
  const [field, input, part, ...inner] = path.map(String);
  const last = String(path.findLast((key) => typeof key === "string"));
  if (item.kind === "test") return field === "context" && isCredential("body", last);
  if (item.kind !== "tool" || !input) return false;
  if (field === "action") return input === "headers" && isCredential("header", last);
  if (field !== "bindings" || part !== "value") return false;
  const { action } = item.spec;
  const { in: place, name = input } = action.kind === "http" ? placementOf(action, input) : { in: "body" };
  return (
    [name, input].some((called) => isNamedSecret({ in: place, name: called, value })) ||
    inner.some((key) => isCredential("body", key))
  );
}

function isMarkedNotSecret(item: Item, [field, input = ""]: Path): boolean {
  const binding = item.kind === "tool" && field === "bindings" && item.spec.bindings?.[String(input)];
  return Boolean(binding && "value" in binding && binding.notSecret);
}

const isSentAsTyped = ([field, part, inner]: Path) =>
  (field === "bindings" && inner === "value") || (field === "action" && part === "headers");

function mapTexts<Value>(value: Value, change: (text: string, path: Path) => string, path: Path = []): Value {
  if (typeof value === "string") return change(value, path) as Value;
  if (Array.isArray(value)) return value.map((item, i) => mapTexts(item, change, [...path, i])) as Value;
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([key, item]) => [key, mapTexts(item, change, [...path, key])]);
  return Object.fromEntries(fields);
}

export function secretFilter(storedSecrets: string[]) {
  const known = storedSecrets.filter(({ length }) => length >= DISTINCTIVE_LENGTH).sort((a, b) => b.length - a.length);
  // Text that already contains the placeholder is treated as a secret, so that `restore` brings it back unchanged.
  const spelled = [WITHHELD, ...known, ...known.map((secret) => encodeURIComponent(secret.toWellFormed()))].map(
    escapeRegExp,
  );
  const certain = new RegExp(spelled.join("|"), "g");
  const likely = new RegExp([...spelled, ...WELL_KNOWN_KEYS].join("|"), "g");

  function secretsPattern(item: Item, fullPath: Path, text: string): RegExp {
    const path = fullPath[0] === "source" ? fullPath.slice(2) : fullPath;
    if (isMarkedNotSecret(item, path)) return certain;
    if (isSecretField(item, path, text) || (isSentAsTyped(path) && secretsWithin(text).length > 0)) return /.+/gs;
    // The example keys in an API's documentation are made up, so only known secrets are withheld from a schema.
    if (path[0] === "inputSchema") return certain;
    const named = path[0] === "action" && NAMED_VALUES[String(path[1])];
    if (!named) return likely;
    const leads = [...text.matchAll(named.lead)].filter(({ 0: lead, 1: name = "", index }) => {
      const [value = ""] = path[1] === "path" ? text.slice(index + lead.length).split("&", 1) : [];
      return isNamedSecret({ in: path[1] === "path" ? "query" : "body", name, value });
    });
    const values = leads.map(([lead]) => `(?<=${escapeRegExp(lead)})${named.value}`);
    return values.length > 0 ? new RegExp([...new Set(values), likely.source].join("|"), "g") : likely;
  }

  return {
    /** Replaces each secret in the item with the placeholder, and calls `found` with its path and text. */
    withhold<Of extends Item>(item: Of, found?: (path: Path, secret: string) => void): Of {
      const hide = (text: string, path: Path) =>
        text.replace(secretsPattern(item, path, text), (secret) => {
          found?.(path, secret);
          return WITHHELD;
        });
      const rows = "rows" in item && { rows: mapTexts(item.rows, hide, ["rows"]) };
      return { ...item, spec: mapTexts(item.spec, hide), ...rows };
    },

    /** Fills each placeholder from the same field of the stored item. Calls `lost` for a field that it cannot fill. */
    restore(item: Item, stored: Item | undefined, lost: (path: Path) => void): Item {
      const secrets = new Map<string, string[]>();
      if (stored)
        this.withhold(stored, (path, secret) => secrets.set(`${path}`, [...(secrets.get(`${path}`) ?? []), secret]));
      function fill(text: string, path: Path): string {
        const parts = text.split(WITHHELD);
        if (parts.length === 1) return text;
        const kept = secrets.get(`${path}`) ?? [];
        // The import record is only used for comparison and never sent, so a placeholder may stay in it.
        if (kept.length !== parts.length - 1 && path[0] !== "source") lost(path);
        return parts.reduce((filled, part, i) => filled + (kept[i - 1] ?? WITHHELD) + part);
      }
      const rows = "rows" in item && { rows: mapTexts(item.rows, fill, ["rows"]) };
      return { ...item, spec: mapTexts(item.spec, fill), ...rows } as Item;
    },
  };
}
