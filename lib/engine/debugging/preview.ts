import { stringifyJson } from "../../core/json/json";
import type { Snapshot } from "../../core/run/snapshot";
import { inThread } from "../../platform/threads/pool";
import type { Catalog } from "../../store/definitions/catalog";
import { clientFor } from "../models/client";
import { asNativeTool, requestOf } from "../prompt/request";
import { definitionsOf, describable } from "../prompt/tools/definitions";

/** The first request of a run that started now, and what each tool costs in it. */
export async function previewOf(catalog: Catalog, snapshot: Snapshot, timeZone: string) {
  const { system, protocol, searchesTools } = snapshot;
  const started = { input: "(the user's message)", at: Date.now(), timeZone };
  const request = requestOf({ snapshot, earlier: [], run: { started, steps: [] } });
  const model = catalog.resolve("model", snapshot.model).spec;

  const subjects = snapshot.tools.map(describable);
  const definitions = await definitionsOf(subjects);
  const asSent = protocol === "command" ? definitions : subjects.map((subject) => stringifyJson(asNativeTool(subject)));
  const whole = system + request.tools.map((tool) => stringifyJson(tool)).join("");
  const [tokens = 0, ...toolTokens] = await inThread("countTokens", [whole, ...asSent], { timeoutMs: 60_000 });
  return {
    system,
    tokens,
    searchesTools,
    tools: subjects.map(({ name }, i) => ({ name, definition: definitions[i] ?? "", tokens: toolTokens[i] ?? 0 })),
    request: (await clientFor(model)).bodyOf(model, request),
  };
}
