import { deletingLink } from "../../access/chat-links";
import { ReinsError } from "../../core/errors";
import { count, listed } from "../../core/text/words";
import type { Database, Statement } from "../../store/database";
import type { Edit, Entry } from "../../store/definitions/entry";
import { usersOf } from "../../store/definitions/references";
import { takeLock } from "../../store/locks";
import type { Stores } from "../../store/stores";
import { removing } from "../catalog/edits";
import { checkNoVersionDependsOn, versionsUsing } from "./dependencies";

/** The statements that delete an agent's tests, versions, links and triggers with it. Its runs stay. */
export function deletingAgentData(db: Database, { kind, id: agentId }: Entry): Statement[] {
  if (kind !== "agent") return [];
  const where = { agentId };
  return [
    db.test.deleteMany({ where }),
    db.questionSet.deleteMany({ where }),
    db.evaluation.deleteMany({ where }),
    db.version.deleteMany({ where }),
    ...deletingLink(db, agentId),
    db.job.deleteMany({ where }),
    takeLock(db, "triggers"),
    db.trigger.deleteMany({ where }),
  ];
}

/** Plans the deletion of a definition, or refuses it. */
export async function deleting(stores: Stores, entry: Entry): Promise<Edit> {
  stores.catalog.checkOwn(entry);
  if (entry.sharedWith?.length)
    throw new ReinsError("in_use", `"${entry.name}" is shared with other projects. Stop sharing it first.`);
  const edit = removing(stores.catalog, entry.kind, entry.name);
  await checkNoVersionDependsOn(stores, entry);
  return { ...edit, along: deletingAgentData(stores.db, entry) };
}

/** The data that people have added to an agent, and that its deletion would affect. */
export async function dataOfAgent({ db }: Stores, { id: agentId }: Entry) {
  const where = { agentId };
  const [versions, links, triggers, tests, keys, waiting] = await Promise.all([
    db.version.count({ where }),
    db.chatLink.count({ where }),
    db.trigger.findMany({ where, select: { name: true, kind: true } }),
    db.test.count({ where }),
    db.apiKey.findMany({ where, select: { name: true } }),
    db.run.count({ where: { agentId, status: "waiting" } }),
  ]);
  return { versions, links, triggers, tests, keys, waiting };
}

async function consequencesForAgent(stores: Stores, agent: Entry) {
  const { versions, links, triggers, tests, keys, waiting } = await dataOfAgent(stores, agent);
  const questions = await stores.db.questionSet.count({ where: { agentId: agent.id } });
  return [
    versions > 0 && `Its ${count(versions, "published version")} will be deleted, so callers can no longer reach it.`,
    links > 0 && "Its public chat link will stop working.",
    triggers.length > 0 && `Deleted with it: ${listed(triggers.map(({ kind, name }) => `the ${kind} ${name}`))}.`,
    tests > 0 && `Its ${count(tests, "test")} will be deleted.`,
    questions > 0 && "Its tool-choice questions will be deleted.",
    keys.length > 0 && `Keys that are limited to it will stop working: ${listed(keys.map(({ name }) => name))}.`,
    waiting > 0 && `It has ${count(waiting, "run")} waiting under Approvals. Approving there still makes the call.`,
  ];
}

/** What deleting a definition would do, in sentences. It refuses whatever the deletion itself would refuse. */
export async function consequencesOfDeleting(stores: Stores, entry: Entry): Promise<string[]> {
  await deleting(stores, entry);
  const drafts = entry.kind === "tool" ? usersOf(stores.catalog, entry).map(({ name }) => name) : [];
  const withCopies = (await versionsUsing(stores, entry)).filter(({ agent }) => agent.id !== entry.id);
  const versions = withCopies.map(({ agent, version }) => `version ${version} of ${agent.name}`);
  return [
    ...(entry.kind === "agent" ? await consequencesForAgent(stores, entry) : []),
    drafts.length > 0 && `It will be taken away from the draft of ${listed(drafts)}.`,
    versions.length > 0 &&
      `Published versions keep their own copy, and go on calling it: ${listed(versions)}. To stop that, publish again and withdraw those.`,
  ].filter((sentence) => typeof sentence === "string");
}
