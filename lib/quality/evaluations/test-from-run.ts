import type { Test } from "../../core/definitions/test";
import type { JsonObject } from "../../core/json/json";
import type { Started } from "../../core/run/events";
import type { Call, RunState } from "../../core/run/run-state";
import { TEST_USERS } from "../../core/users";
import { toolNamed } from "../../engine/prompt/tools/offered-tools";
import { apologyFor } from "../../engine/prompt/transcript";
import { loadRunSetup } from "../../engine/runner/run-setup";
import { withInnerSnapshots } from "../../store/runs/snapshots";
import type { Stores } from "../../store/stores";
import { withWholeResults } from "./long-mocks";

const PROSE = /\S\s+\S+\s+\S|\p{sc=Han}{8}/u;

/** A model never words free text the same way twice, so a change's free text is not compared. A read's inputs all are. */
const inputsToExpect = ({ command, effect }: Call): JsonObject =>
  Object.fromEntries(
    Object.entries(command.body as JsonObject).filter(
      ([, value]) => effect === "read" || typeof value !== "string" || !PROSE.test(value),
    ),
  );

const toolCallsOf = ({ steps }: RunState): Call[] =>
  steps.flatMap((step) => step.calls).filter((call) => !call.rejection && !call.builtIn);

/** An earlier turn as plain data, so that the test outlives the run. Tool searches are left out, since they hold old descriptions. */
function turnsOf(run: RunState, presentName: (name: string) => string): NonNullable<Test["history"]> {
  const calls = toolCallsOf(run).flatMap(({ command, result }) =>
    result ? { tool: presentName(command.name), with: command.body as JsonObject, result } : [],
  );
  return [
    ...(run.started.history ?? []),
    { role: "user", text: run.started.input },
    { role: "assistant", ...(calls.length > 0 && { calls }), text: run.steps.at(-1)?.answer || apologyFor(run) },
  ];
}

/** Tests are shared and exported, so of a real user they get only the id and the fields that a tool is bound to. */
async function userForTest({ snapshots }: Stores, { user, snapshot }: Started): Promise<Test["user"]> {
  if (!user) return undefined;
  const { issuer, ...details } = user;
  if (issuer === TEST_USERS) return details;
  const tools = (await withInnerSnapshots(snapshots, snapshot)).flatMap(({ tools }) => tools);
  const bindings = tools.flatMap(({ bindings = {} }) => Object.values(bindings));
  const isBound = (field: string) => bindings.some((binding) => "user" in binding && binding.user === field);
  const attributes = Object.entries(user.attributes ?? {}).filter(([name]) => isBound(`attributes.${name}`));
  return {
    id: user.id,
    name: isBound("name") ? user.name : undefined,
    email: isBound("email") ? user.email : undefined,
    attributes: attributes.length > 0 ? Object.fromEntries(attributes) : undefined,
    copiedFrom: issuer,
  };
}

/** A test that expects a run's calls again, under the tools' present names, and answers them with the results that they got. */
export async function testFromRun(stores: Stores, state: RunState): Promise<Test> {
  const { started } = state;
  const { snapshot, earlier } = await loadRunSetup(stores, state);
  const namesById = new Map(stores.catalog.list("tool").map(({ id, name }) => [id, name]));
  const presentName = (name: string) => namesById.get(toolNamed(snapshot, name)?.id ?? "") ?? name;
  const asked = (await withWholeResults(stores, toolCallsOf(state))).map((call) => ({
    tool: presentName(call.command.name),
    body: inputsToExpect(call),
    result: call.result,
  }));
  const history = [...earlier.flatMap((run) => turnsOf(run, presentName)), ...(started.history ?? [])];
  return {
    input: started.input,
    at: new Date(started.toldAt ?? started.at).toISOString(),
    timeZone: started.timeZone,
    user: await userForTest(stores, started),
    context: started.context,
    history: history.length > 0 ? history : undefined,
    mocks: asked.flatMap(({ tool, body, result }) => (result ? { tool, when: body, result } : [])),
    liveReads: false,
    expect: { calls: asked.map(({ tool, body }) => ({ tool, with: body })), inOrder: true },
  };
}
