// These tests call operations and `startTurn` in process, so that no HTTP handler can do the checking for them.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, traverseContractProcedures } from "@orpc/server";
import { afterAll, describe, expect, test, vi } from "vitest";
import { router } from "../../lib/api/router";
import { CHANNEL_ROLES, startTurn } from "../../lib/channels/start-turn";
import { VIAS } from "../../lib/core/run/events";
import { Driver } from "../../lib/engine/runner/driver";
import { Runner } from "../../lib/engine/runner/runner";
import { openStorage } from "../../lib/server/storage";
import { inProject } from "../../lib/store/stores";

// The real module finds the package from the bundle in dist/.
vi.mock("../../lib/platform/package-root", () => ({ PACKAGE_ROOT: process.cwd() }));

const RANKS = ["visitor", "member", "chat", "operator", "builder", "admin"];
const ranksBelow = (role) => RANKS.slice(0, RANKS.indexOf(role));

const operations = [];
traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
  operations.push({ name: path.join("."), procedure: contract, ...contract["~orpc"].meta });
});

const dataFolder = mkdtempSync(join(tmpdir(), "reins-authorize-"));
const storage = await openStorage({ dataFolder, concurrency: 1 });
const driver = new Driver(storage.stores, 1);
const services = {
  ...inProject(storage.stores),
  runner: new Runner(storage.stores, driver, storage.dispatcherFor(driver)),
};

const contextOf = (principal) => ({
  ...services,
  principal: { id: "key:test", name: "Test", projectId: "first", ...principal },
  header: () => undefined,
  disconnected: () => new AbortController().signal,
});

const callAs = (principal, procedure, input) => call(procedure, input, { context: contextOf(principal) });

const errorOf = (promise) =>
  promise.then(
    () => "allowed",
    ({ status, message }) => `${status} ${message}`,
  );

// The runs are played by hand, so this model is never called.
const asAdmin = (procedure, input) => callAs({ role: "admin" }, procedure, input);
const model = { provider: "openai-compatible", baseUrl: "https://model.invalid/v1", model: "unused" };
await asAdmin(router.models.save, { name: "Unused", ...model });
async function agentWithRun(name) {
  await asAdmin(router.agents.save, { name, role: "Helps.", model: "Unused", tags: {} });
  await asAdmin(router.versions.publish, { name });
  return (await asAdmin(router.runs.start, { agent: name, input: "Hi.", byHand: true, wait: true })).id;
}
const ownRun = await agentWithRun("Own");
const otherRun = await agentWithRun("Other");
const ownAgentId = services.catalog.get("agent", "Own").id;

afterAll(async () => {
  await storage.close();
  rmSync(dataFolder, { recursive: true });
});

describe("an operation that is called in process", () => {
  test("refuses every lower role, before it validates the input", async () => {
    expect(operations.length).toBeGreaterThan(100);
    for (const { name, procedure, role } of operations)
      for (const lower of ranksBelow(role))
        expect(await errorOf(callAs({ role: lower }, procedure, "not an input")), `${name} as ${lower}`).toBe(
          `403 This needs the ${role} role.`,
        );
  });

  test("refuses a principal that is limited to another agent, whatever its role", async () => {
    const expected = {
      workspace: "403 This key is limited to one agent, and cannot do that.",
      agent: '404 There is no agent named "Other".',
      run: `404 There is no run with the id "${otherRun}".`,
      installation: "403 This key is limited to one agent, and cannot do that.",
      "no agent": "allowed",
    };
    for (const { name, procedure, about = "workspace" } of operations) {
      const input =
        about === "no agent"
          ? { name: name === "projects.get" ? "Default" : undefined }
          : { agent: "Other", name: "Other", id: otherRun };
      expect(await errorOf(callAs({ role: "admin", agentId: ownAgentId }, procedure, input)), name).toBe(
        expected[about],
      );
    }
  });

  test("gives that principal its own agent and runs, and lists nothing else", async () => {
    const limited = { role: "operator", agentId: ownAgentId };
    expect(await callAs(limited, router.runs.get, { id: ownRun })).toMatchObject({ agent: "Own" });
    expect((await callAs(limited, router.history.list, {})).items).toMatchObject([{ id: ownRun }]);
    expect((await callAs(limited, router.chat.agents, {})).items).toMatchObject([{ name: "Own" }]);
  });

  test("refuses a principal whose only agent was deleted", async () => {
    expect(await errorOf(callAs({ role: "operator", agentId: "deleted" }, router.history.list, {}))).toBe(
      "403 The agent that this key is limited to has been deleted.",
    );
  });
});

test.each(VIAS)("a turn via %s is authorized by startTurn itself", async (via) => {
  const role = CHANNEL_ROLES[via];
  const turn = { via, agent: "Other", version: "published", input: "Hi.", timeZone: "UTC" };
  const errorFor = (principal, changes) => errorOf(startTurn(contextOf(principal), { ...turn, ...changes }));

  for (const lower of ranksBelow(role))
    expect(await errorFor({ role: lower }, {})).toBe(`403 This needs the ${role} role.`);
  expect(await errorFor({ role, agentId: ownAgentId }, {})).toBe('404 There is no agent named "Other".');
  expect(await errorFor({ role }, { version: "draft" })).toMatch(/^403 Running the draft needs the builder role/);
  expect(await errorFor({ role }, { byHand: true })).toBe("403 Rehearsing needs the builder role.");
  expect(await services.db.run.count()).toBe(2);
});
