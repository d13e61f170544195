import { messageOf, ReinsError } from "../../core/errors";
import { sameJson } from "../../core/json/json";
import type { Catalog } from "../../store/definitions/catalog";
import { checkTool } from "../catalog/checks";
import type { ImportContents, Skipped } from "./candidate";
import { type Choices, type Plan, planImport } from "./plan";

async function invalidMergesIn({ planned }: Plan): Promise<Skipped[]> {
  const invalidMerges: Skipped[] = [];
  for (const { operation, name, tool } of planned.filter(({ mixed }) => mixed)) {
    await checkTool({ name, ...tool }).catch((error) =>
      invalidMerges.push({
        operation,
        reason: `${name} was left as it is: its edits do not fit the change. ${messageOf(error)}`,
      }),
    );
  }
  return invalidMerges;
}

/** Creates and updates the chosen tools, all or none. Tools that the source no longer has are listed, never deleted. */
export async function applyImport(catalog: Catalog, contents: ImportContents, choices: Choices) {
  const checked = planImport(catalog, contents, choices);
  const invalidMerges = await invalidMergesIn(checked);
  const validIn = ({ planned }: Plan) =>
    planned.filter(({ operation }) => !invalidMerges.some((skipped) => skipped.operation === operation));
  const mixedRevisions = (plan: Plan) => plan.planned.filter(({ mixed }) => mixed).map(({ revision }) => revision);

  let plan = checked;
  await catalog.edit(() => {
    // Plan again under the lock, where no other edit can take a name or change a tool.
    catalog.get("connection", choices.connection ?? "");
    plan = planImport(catalog, contents, choices);
    if (!sameJson(mixedRevisions(plan), mixedRevisions(checked)))
      throw new ReinsError("edited_elsewhere", "One of these tools was edited during the import. Import again.");
    const differing = validIn(plan).filter(({ name, tool }) => !sameJson(tool, catalog.find("tool", name)?.spec));
    return { write: differing.map(({ name, tool }) => ({ kind: "tool", name, spec: tool })) };
  });
  const imported = validIn(plan);
  return {
    tools: imported.map(({ name }) => name),
    skipped: [...plan.skipped, ...invalidMerges],
    changed: imported.filter(({ status }) => status === "changed").map(({ name, changes }) => ({ name, changes })),
    removed: plan.removed,
  };
}
