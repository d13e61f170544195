import { rmSync } from "node:fs";
import { expect, inject, onTestFinished, test } from "vitest";
import { scratchFolder, startReins } from "../support/reins";
import { resultsOf } from "../support/scenario";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();
// For tests that start a server of their own. That is on SQLite, so once is enough.
const once = test.runIf(inject("database") === "sqlite");
const namesOf = (run) => run.steps.flatMap((step) => step.calls.map((call) => call.command.name));

test("a booking chains four tools, asks first, and then shows in the schedule", async () => {
  const inShanghai = { timeZone: "Asia/Shanghai" };
  const waiting = await reins.run(
    "BookingAgent",
    "Book an hour with Lynne on Monday in a room with a projector",
    inShanghai,
  );
  expect(namesOf(waiting)).toEqual(["SearchUsers", "GetUserSchedule", "ListMeetingRooms", "CreateCalendarEvent"]);
  expect(JSON.parse(resultsOf(waiting)[0].content)).toEqual([
    { id: 1, name: "Lynne Okafor", email: "lynne@example.com" },
  ]);
  expect(waiting.pending[0]).toMatchObject({ reason: "confirm", text: "Book this meeting?" });
  expect(waiting.pending[0].command.body.start).toMatch(/T09:00:00\+08:00$/);

  const booked = await reins.decide(waiting, "approve", {
    body: { ...waiting.pending[0].command.body, subject: "Roadmap" },
  });
  expect(booked.output).toMatch(/Booked \*\*Roadmap\*\* .* from 09:00 to 10:00, in Cedar/);
  expect((await reins.run("BookingAgent", "What is on Lynne's schedule on Monday?", inShanghai)).output).toContain(
    "Roadmap",
  );

  const clash = await reins.decide(
    await reins.run("BookingAgent", "Book an hour with Lynne on Monday at 9am", inShanghai),
    "approve",
  );
  expect(resultsOf(clash).at(-1)).toMatchObject({ isError: true, content: expect.stringContaining("409") });
  expect(clash.output).toContain("already booked");
});

test.each([
  ["Where is order SP-1024?", "shipped"],
  ["Where is order SP-9999?", "There is no order SP-9999"],
  ["What is the balance of dana@example.com?", "owes **$42.50**"],
  ["How much is express shipping for 3.5 kg?", "$18.80"],
])("support answers %s", async (input, expected) => {
  expect((await reins.run("SupportAgent", input)).output).toContain(expected);
});

test.each(["command", "native"])("the demo model exercises any other agent (%s)", async (protocol) => {
  const tool = (description, reply) => ({
    description,
    tags: ["town"],
    inputSchema: { type: "object" },
    action: { kind: "fixed", reply },
  });
  await reins.api("PUT", "/tools/bus times", tool("Lists buses.", "07:15"));
  await reins.api("PUT", "/tools/forecast", tool("Tells the weather.", "Sunny"));
  await reins.api("PUT", "/agents/town", {
    role: "",
    model: "Demo (scripted, no AI)",
    tags: { any: ["town"] },
    protocol,
  });
  const run = await reins.run("town", "How is the weather?");
  expect(namesOf(run)).toEqual(["forecast"]);
  expect(run.output).toMatch(/Sunny.*add a model/s);
});

test("the sample API has a public description and needs its own token", async () => {
  const { paths } = await (await fetch(`${reins.url}/samples/api/openapi.json`)).json();
  expect(Object.keys(paths)).toContain("/orders/{order_no}");
  expect((await fetch(`${reins.url}/samples/api/orders/SP-1024`)).status).toBe(401);
});

once("a paused run survives a restart on another port, and removed samples stay removed", async () => {
  const dataFolder = scratchFolder();
  let server = await startReins({ dataFolder });
  onTestFinished(() => server.stop().then(() => rmSync(dataFolder, { recursive: true })));
  const waiting = await server.run("SupportAgent", "Refund $80 on order SP-1024");
  await server.stop("SIGKILL");

  server = await startReins({ dataFolder });
  const done = await server.decide(waiting, "approve", { body: { order_no: "SP-1024", amount: 30 } });
  expect(done.output).toContain("$30.00");
  await server.api("PUT", "/agents/mine", { role: "", model: "Demo (scripted, no AI)", tags: {} });
  await server.api("DELETE", "/samples");
  await server.stop();

  server = await startReins({ dataFolder });
  const left = async (kind) => (await server.api("GET", `/${kind}`)).items.map(({ name }) => name);
  expect(await Promise.all(["agents", "tools", "connections", "models"].map(left))).toEqual([
    ["mine"],
    [],
    [],
    ["Demo (scripted, no AI)"],
  ]);
});

once("the samples move to a real model in one step, and removing them keeps what people made of them", async () => {
  const { api, publish, stop } = await startReins();
  onTestFinished(() => stop());
  const names = async (kind) => (await api("GET", `/${kind}`)).items.map(({ name }) => name);
  await api("PUT", "/models/real", { provider: "ollama", baseUrl: "http://localhost:11434/v1", model: "m" });
  expect((await api("PUT", "/samples/model", { model: "real" })).agents.sort()).toEqual([
    "BookingAgent",
    "SupportAgent",
  ]);
  expect((await api("GET", "/workspace")).samplesOnDemo).toEqual([]);
  expect(await api("GET", "/agents/SupportAgent")).toMatchObject({ model: "real", protocol: "command" });

  await publish("SupportAgent");
  await api("POST", "/tools/get_shipping_quote/rename", { to: "postage" });
  await api("PUT", "/tools/ListMeetingRooms", {
    ...(await api("GET", "/tools/ListMeetingRooms")),
    description: "Mine.",
  });
  const { keep } = await api("GET", "/samples/deletion");
  expect(Object.fromEntries(keep.map(({ name, reason }) => [name, reason]))).toMatchObject({
    SupportAgent: "it was published",
    postage: "it was renamed",
    ListMeetingRooms: "it was edited",
    refund_order: "SupportAgent uses it",
  });
  await api("DELETE", "/samples");
  const kept = (kind) => keep.flatMap((each) => (each.kind === kind ? each.name : [])).sort();
  expect([await names("agents"), (await names("tools")).sort()]).toEqual([["SupportAgent"], kept("tool")]);
});
