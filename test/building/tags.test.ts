import { expect, test } from "vitest";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();

const saveTool = (name, tags) =>
  reins.api("PUT", `/tools/${name}`, {
    description: "Does.",
    tags,
    inputSchema: {},
    action: { kind: "fixed", reply: "ok" },
  });
const saveAgent = (name, tags, more = {}) =>
  reins.api("PUT", `/agents/${name}`, { role: "", model: "Demo (scripted, no AI)", tags, ...more });
const tagsOf = async (path) => (await reins.api("GET", path)).tags;

test("a tagging has the effects that its preview showed, or is refused", async () => {
  await saveTool("pay", ["Money"]);
  await saveAgent("Cashier", { any: ["money"] });
  const tagging = { tools: ["pay"], add: ["Open"], remove: ["Money"] };
  const seen = await reins.api("POST", "/previews/tagging", tagging);
  expect(seen.effects).toEqual([{ agent: "Cashier", gains: [], loses: ["pay"] }]);

  await saveAgent("Public", { any: ["Open"] });
  expect((await reins.request("POST", "/taggings", { ...tagging, digest: seen.digest })).status).toBe(409);
  expect(await tagsOf("/tools/pay")).toEqual(["Money"]);
  const again = await reins.api("POST", "/previews/tagging", tagging);
  expect(again.effects).toContainEqual({ agent: "Public", gains: ["pay"], loses: [] });
  expect(await reins.api("POST", "/taggings", { ...tagging, digest: again.digest })).toEqual(again);
  expect(await tagsOf("/tools/pay")).toEqual(["Open"]);
});

test("a tag is renamed on tools, in filters and on the canvas, and a merge shows what it changes", async () => {
  await saveTool("ship", ["Post"]);
  await saveTool("burn", ["post", "Risky"]);
  await saveAgent("Mailer", { any: ["POST"], none: ["Risky"] }, { layout: { "tag:post": { x: 1, y: 2 } } });
  expect((await reins.api("POST", "/tags/rename", { name: "post", to: "Mail/Out" })).effects).toEqual([]);
  expect(await tagsOf("/tools/burn")).toEqual(["Mail/Out", "Risky"]);
  expect(await reins.api("GET", "/agents/Mailer")).toMatchObject({
    tags: { any: ["Mail/Out"], none: ["Risky"] },
    layout: { "tag:mail/out": { x: 1, y: 2 } },
  });
  expect((await reins.request("POST", "/tags/rename", { name: "post", to: "x" })).status).toBe(404);

  const filters = { from: await tagsOf("/agents/Mailer"), to: { any: ["Mail/Out"] } };
  expect(await reins.api("POST", "/previews/filter", filters)).toEqual({ gains: ["burn"], loses: [] });

  const merging = { name: "Risky", to: "mail/out" };
  const { effects, digest } = await reins.api("POST", "/previews/tag-rename", merging);
  expect(effects).toEqual([{ agent: "Mailer", gains: [], loses: ["ship"] }]);
  await reins.api("POST", "/tags/rename", { ...merging, digest });
  expect(await tagsOf("/tools/burn")).toEqual(["Mail/Out"]);
});
