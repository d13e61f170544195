import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { startLoopback } from "../../../test/support/loopback";
import { invalid, NotSentError, ReinsError } from "../../core/errors";
import { ACTION_HANDLERS } from "./action-handlers";
import { execute } from "./execute";

afterEach(() => vi.restoreAllMocks());

const throwing = (error) => () => {
  throw error;
};

const rejecting = (error) => () => Promise.reject(error);

const run = (tool, options = {}, input = {}) =>
  execute({ description: "", tags: [], inputSchema: {}, ...tool }, input, {
    caller: {},
    signal: new AbortController().signal,
    idempotencyKey: "key",
    ...options,
  });

const notSent = (words) => ({
  unanswered: false,
  result: { isError: true, content: expect.stringContaining(words) },
});

const FIXED = { action: { kind: "fixed", reply: "" } };
const AGENT = { action: { kind: "agent", agent: "Billing" } };
const POST = { action: { kind: "http", connection: "Shop", method: "POST", path: "/refunds" } };
const TABLE = { action: { kind: "table", table: "id", file: "rows.csv" } };

test.each([
  ["a ReinsError", invalid("It failed.")],
  ["any other error", new Error("It failed.")],
])("%s from a handler leaves the outcome unknown", async (_, error) => {
  vi.spyOn(ACTION_HANDLERS, "fixed").mockRejectedValue(error);
  expect(await run(FIXED)).toMatchObject({
    unanswered: true,
    result: { isError: true, content: "No answer came: It failed." },
  });
});

test("a NotSentError from a handler is an ordinary failure", async () => {
  vi.spyOn(ACTION_HANDLERS, "fixed").mockRejectedValue(new NotSentError("upstream_failed", "It failed."));
  expect(await run(FIXED)).toMatchObject({ unanswered: false, result: { isError: true, content: "It failed." } });
});

test("a call is not sent if a bound value, its connection, its table or its agent is missing", async () => {
  const gone = invalid("It is gone.");
  expect(await run({ ...FIXED, bindings: { user: { context: "user" } } })).toMatchObject(notSent("did not supply"));
  expect(await run(POST, { connection: throwing(gone) })).toMatchObject(notSent("It is gone."));
  expect(await run(TABLE, { table: rejecting(gone) })).toMatchObject(notSent("It is gone."));
  expect(await run(AGENT, { askAgent: rejecting(gone) })).toMatchObject(notSent("It is gone."));
});

test("a table's input that matches no column is an ordinary failure", async () => {
  const table = async () => ({ columns: [], rows: [] });
  expect(await run(TABLE, { table }, { city: "Oslo" })).toMatchObject(notSent("matches no column"));
});

test("a request that cannot be built or authorized is not sent", async () => {
  const server = await startLoopback(() => ({}));
  onTestFinished(server.stop);
  const through = (more) => ({ connection: () => ({ kind: "http", baseUrl: server.url, ...more }) });
  const oauth = { type: "oauth2", tokenUrl: `${server.url}/token`, clientId: "id", clientSecret: "client-secret" };

  expect(await run({ action: { ...POST.action, path: "/{id}" } }, through())).toMatchObject(notSent("cannot be empty"));
  expect(await run(POST, through({ auth: { type: "bearer" } }))).toMatchObject(notSent("has no secret"));
  expect(await run({ ...POST, bindings: { pin: { secret: "pin" } } }, through())).toMatchObject(notSent('named "pin"'));
  expect(await run(POST, through({ auth: oauth }))).toMatchObject(notSent("gave no access token"));
  expect(server.requests.map(({ url }) => url)).toEqual(["/token"]);
});

test("if Reins fails while an agent runs, the agent may have changed something", async () => {
  const askAgent = rejecting(new ReinsError("storage_failed", "The disk is full."));
  expect(await run(AGENT, { askAgent })).toMatchObject({ unanswered: true });
});
