import type { Question } from "../core/events";
import { bodyOf, type Call } from "../core/run-state";
import type { Snapshot } from "../core/snapshot";
import { defaultQuestionFor, openSchemaOf } from "../core/tool-rules";
import { toolNamed } from "../prompt/tool-lookup";
import type { Catalog } from "../store/catalog";

/** What a person is asked about a call. They know the tool by its present name, which a published version may predate. */
export function questionAbout(
  catalog: Catalog,
  snapshot: Snapshot,
  call: Call,
  reason: Question["reason"],
  text: string,
): Question {
  const tool = toolNamed(snapshot, call.command.name);
  const name = catalog.withId("tool", tool?.id)?.name ?? call.command.name;
  return {
    reason,
    text: text.replace(defaultQuestionFor(call.command.name), () => defaultQuestionFor(name)),
    command: { name, body: bodyOf(call) },
    inputSchema: tool ? openSchemaOf(tool) : {},
  };
}
