import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../lib/api/client";
import { startLoopback } from "../support/loopback";
import { ADMIN_KEY } from "../support/reins";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();

test("an invalid field is named by its path for programs, and in words on the pages", async () => {
  const agent = { model: "m", tags: { any: [""] }, protocol: "x", basePrompt: "", maxSteps: 1001, maxCost: 0, rol: "" };
  const { error } = (await reins.request("PUT", "/agents/a", agent)).body;
  expect(error.message.split(/(?<=\.) /)).toEqual([
    "role: This field is needed.",
    "tags.any[0]: This cannot be empty.",
    "protocol: Expected one of command, native.",
    "basePrompt: This cannot be empty.",
    "maxSteps: Use at most 1,000.",
    "maxCost: Use more than 0.",
    'There is no field "rol".',
  ]);

  const client = createClient(`${reins.url}/api/v1`, ADMIN_KEY);
  await expect(client.agents.save({ name: "a", ...agent })).rejects.toThrow("Base prompt: This cannot be empty.");
  await expect(client.chatLinks.save({ name: "a", origins: ["x"] })).rejects.toThrow(
    /^Origins, item 1: Expected a site's/,
  );
  await expect(client.tools.save({ name: "t", action: { kind: "x" } })).rejects.toThrow(
    "Action, kind: Expected one of http,",
  );
});

test("a response that breaks off gives a readable error", async () => {
  const server = await startLoopback((_, response) => void response.write("{", () => response.destroy()));
  onTestFinished(server.stop);
  await expect(createClient(server.url).account.get()).rejects.toThrow("Reins did not answer.");
});
