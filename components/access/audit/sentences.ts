import type { Outputs } from "@/lib/api/client";
import { count, listed } from "@/lib/core/text/words";

export type Entry = Outputs["audit"]["list"]["items"][number];

type Details = Partial<
  Record<"agent" | "name" | "connection" | "id" | "to" | "note" | "role" | "email" | "decision" | "tool", string> &
    Record<"file" | "effect" | "request" | "origin" | "audience" | "project", string> &
    Record<"revision" | "version" | "days" | "deleted" | "status", number> &
    Record<
      "tools" | "add" | "remove" | "created" | "updated" | "removed" | "revoked" | "groups" | "projects",
      string[]
    > &
    Record<"edited" | "paused" | "unsaved" | "isError", boolean>
>;

type Sentence = (details: Details) => string;

const quoted = (text?: string) => `“${text}”`;
const noted = (note?: string) => (note ? ` (${note})` : "");
const toolsIn = (tools: string[] = []) => (tools.length > 0 ? tools.join(", ") : "no tools");

const ofDefinitions = (kind: string): Record<string, Sentence> => ({
  [`${kind}s.save`]: ({ name, revision }) => `${revision === 1 ? "created" : "edited"} the ${kind} ${quoted(name)}`,
  [`${kind}s.rename`]: ({ name, to }) => `renamed the ${kind} ${quoted(name)} to ${quoted(to)}`,
  [`${kind}s.duplicate`]: ({ name, to }) => `copied the ${kind} ${quoted(name)} as ${quoted(to)}`,
  [`${kind}s.remove`]: ({ name }) => `deleted the ${kind} ${quoted(name)}`,
});

const imported: Sentence = ({ tools, connection }) => `imported ${toolsIn(tools)} for ${quoted(connection)}`;

const ofKey = ({ name, id }: Details) => `the API key ${name ? quoted(name) : id}`;

const andKeys = (revoked: string[] = []) =>
  revoked.length > 0
    ? `, and revoked the API ${revoked.length > 1 ? "keys" : "key"} ${revoked.map(quoted).join(", ")}`
    : "";

const tried: Sentence = ({ name, unsaved, effect, request, connection, origin, status, isError }) => {
  const call = [request, connection && `through ${quoted(connection)}`, origin && `at ${origin}`]
    .filter(Boolean)
    .join(" ");
  const result = status ? `answered ${status}` : isError ? "failed" : undefined;
  const kind = effect === "read" ? "a read" : "a change";
  return `tried the tool ${quoted(name)}${unsaved ? " with unsaved edits" : ""}${call && `: ${kind}, ${call}`}${noted(result)}`;
};

const applied: Sentence = ({ name, removed, created, updated }) => {
  const parts = Object.entries({ deleted: removed, created, updated }).flatMap(([verb, subjects]) =>
    subjects?.length ? `${verb} ${subjects.join(", ")}` : [],
  );
  return `applied files: ${parts.join("; ") || name}`;
};

const shared =
  (kind: string): Sentence =>
  ({ name, projects = [] }) =>
    projects.length > 0
      ? `shared the ${kind} ${quoted(name)} with ${listed(projects)}`
      : `stopped sharing the ${kind} ${quoted(name)}`;

const fromProvider = ({ add = [], remove = [], role, revoked }: Details) =>
  noted(
    [...add.map((group) => `+${group}`), ...remove.map((group) => `−${group}`)]
      .concat(role ? "now an admin" : revoked ? "no longer an admin" : [])
      .join(", "),
  );

const asEmail = (email?: string) => (email ? ` as ${email}` : "");

const SENTENCES: Record<string, Sentence> = {
  ...ofDefinitions("agent"),
  ...ofDefinitions("tool"),
  ...ofDefinitions("model"),
  ...ofDefinitions("connection"),
  "connections.test": ({ name }) => `tested the connection ${quoted(name)}`,
  "tools.try": tried,
  "tools.retag": ({ tools, add = [], remove = [] }) =>
    `changed the tags of ${toolsIn(tools)}${noted([...add.map((tag) => `+${tag}`), ...remove.map((tag) => `−${tag}`)].join(", "))}`,
  "tags.rename": ({ name, to }) => `renamed the tag ${quoted(name)} to ${quoted(to)}`,
  "imports.openApi": imported,
  "imports.mcp": imported,
  "imports.curl": ({ name }) => `created the tool ${quoted(name)} from a cURL command`,
  "transfer.apply": applied,
  "transfer.copy": ({ name, to }) => `copied the agent ${quoted(name)} to the project ${quoted(to)}`,
  "tables.save": ({ file }) => `uploaded a table${noted(file)}`,

  "versions.publish": ({ name, version, note }) => `published version ${version} of ${quoted(name)}${noted(note)}`,
  "versions.rollBack": ({ name, version }) => `rolled ${quoted(name)} back to version ${version}`,
  "versions.withdraw": ({ name, version }) => `withdrew version ${version} of ${quoted(name)}`,
  "versions.unpublish": ({ name }) => `unpublished ${quoted(name)}`,

  "runs.decide": ({ agent, decision, edited, tool }) =>
    `${decision === "deny" ? "denied" : edited ? "edited and approved" : "approved"} ${quoted(tool)} for ${quoted(agent)}`,
  "runs.cancel": ({ agent }) => `stopped a run of ${quoted(agent)}`,
  "history.remove": ({ id }) => `deleted the run ${id}`,
  "history.removeMany": ({ deleted = 0 }) => `deleted ${count(deleted, "run")}`,
  "users.export": ({ id }) => `exported the data of the user with the reference ${id}`,
  "users.erase": ({ id, deleted = 0 }) => `erased the user with the reference ${id}${noted(count(deleted, "run"))}`,
  "history.setRetention": ({ days }) => `chose to keep runs ${days ? `for ${count(days, "day")}` : "forever"}`,

  "tests.save": ({ agent, name }) => `saved the test ${quoted(name)} of ${quoted(agent)}`,
  "tests.fromRun": ({ agent, name }) => `kept a run of ${quoted(agent)} as the test ${quoted(name)}`,
  "tests.remove": ({ agent, name }) => `deleted the test ${quoted(name)} of ${quoted(agent)}`,
  "questions.save": ({ agent }) => `edited the tool-choice questions of ${quoted(agent)}`,
  "questions.read": ({ agent }) => `uploaded tool-choice questions for ${quoted(agent)}`,
  "questions.draft": ({ agent }) => `generated tool-choice questions for ${quoted(agent)}`,

  "chatLinks.save": ({ name }) => `turned on or changed the public chat link of ${quoted(name)}`,
  "chatLinks.replace": ({ name }) => `replaced the public chat link of ${quoted(name)}`,
  "chatLinks.revoke": ({ name }) => `turned off the public chat link of ${quoted(name)}`,
  "chatLinks.replaceSecret": ({ name }) => `made a new signing secret for the chat of ${quoted(name)}`,
  "chatLinks.removeSecret": ({ name }) => `removed the signing secret of the chat of ${quoted(name)}`,
  "triggers.save": ({ agent, name, paused }) =>
    `saved the trigger ${quoted(name)} of ${quoted(agent)}${paused ? " as paused" : ""}`,
  "triggers.remove": ({ agent, name }) => `deleted the trigger ${quoted(name)} of ${quoted(agent)}`,
  "triggers.try": ({ agent, name }) => `fired the trigger ${quoted(name)} of ${quoted(agent)}`,
  "triggers.replaceAddress": ({ agent, name }) => `replaced the address of ${quoted(name)} of ${quoted(agent)}`,
  "approvals.setWebhook": () => "set the webhook for approvals",
  "approvals.removeWebhook": () => "removed the webhook for approvals",
  "approvals.testWebhook": () => "tested the webhook for approvals",

  "people.invite": ({ role, note }) => `made an invitation with the ${role} role${noted(note)}`,
  "people.revoke": ({ name, role, note }) =>
    name ? `revoked the reset link of ${name}` : `revoked an invitation with the ${role} role${noted(note)}`,
  "people.join": ({ email, role }) => `joined as ${email}, with the ${role} role`,
  "people.setRole": ({ name, email, role, revoked, project }) =>
    `${role ? `gave ${name}${noted(email)} the ${role} role` : `took away the role of ${name}${noted(email)}`}${project && role !== "admin" ? ` in ${project}` : ""}${andKeys(revoked)}`,
  "people.verifyEmail": ({ name, email }) => `verified that ${email} is the address of ${name}`,
  "people.setGroups": ({ name, email, groups = [] }) =>
    `put ${name}${noted(email)} in ${groups.length > 0 ? listed(groups) : "no group"}`,
  "groups.setRole": ({ name, role }) =>
    role ? `gave the group ${quoted(name)} the ${role} role` : `took away the role of the group ${quoted(name)}`,
  "projects.save": ({ name }) => `created the project ${quoted(name)}`,
  "projects.rename": ({ name, to }) => `renamed the project ${quoted(name)} to ${quoted(to)}`,
  "projects.remove": ({ name }) => `deleted the project ${quoted(name)}`,
  "models.share": shared("model"),
  "connections.share": shared("connection"),
  "agents.setAudience": ({ name, audience, groups = [] }) =>
    `opened ${quoted(name)} to ${audience === "groups" ? listed(groups) : audience === "everyone" ? "everyone" : "its project"}`,
  "people.remove": ({ name, email, revoked }) => `removed ${name}${noted(email)}${andKeys(revoked)}`,
  "people.resetLink": ({ name, email }) => `made a reset link for ${name}${noted(email)}`,
  "people.reset": () => "set a new password with a reset link",
  "people.own": () => "became an admin with a sign-in link",
  "sso.save": ({ origin, updated, note }) =>
    `${updated ? `changed ${updated.join(", ") || "nothing"} of` : "turned on"} single sign-on with ${origin}${noted(note)}`,
  "sso.remove": () => "turned off single sign-on",
  "sso.join": (details) => `joined by single sign-on${asEmail(details.email)}${fromProvider(details)}`,
  "sso.link": (details) => `linked their account to single sign-on${asEmail(details.email)}${fromProvider(details)}`,
  "sso.update": (details) => `signed in with changed details${asEmail(details.email)}${fromProvider(details)}`,
  "sso.allowAgain": ({ name, email }) => `allowed ${name}${noted(email)} to sign in again`,
  "account.setPassword": ({ email }) => `set the password for ${email}`,
  "keys.create": (key) => `created ${ofKey(key)} with the ${key.role} role${noted(key.agent && `only ${key.agent}`)}`,
  "keys.replace": (key) => `replaced ${ofKey(key)}`,
  "keys.revoke": (key) => `revoked ${ofKey(key)}`,
  "keys.rotate": () => "rotated the encryption key",
  "workspace.addSamples": () => "added the samples",
  "workspace.removeSamples": () => "removed the samples",
};

/** The rest of the sentence that starts with the actor's name. */
export const sentenceOf = ({ action, target, details }: Entry): string =>
  SENTENCES[action]?.(details) ?? `did ${action}${target ? ` to ${quoted(target)}` : ""}`;
