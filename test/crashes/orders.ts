import { expect } from "vitest";
import { resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";

const PLAN = ["look", "pay", "tag", "refund"];

/** The reply follows from the history alone, so a repeated request gets the same one. */
function nextMove({ json: { messages } }) {
  const order = messages[1].content.match(/order-\d+/)[0];
  const tool = PLAN[messages.filter(({ role }) => role === "assistant").length];
  return tool ? call(tool, { order }) : answer(`${order} is done.`);
}

/**
 * A load in which every run makes each kind of call once, in both protocols by turns. `server()` is the one to ask
 * next, and `beforeAnswer` is awaited by the model and the back end.
 */
export async function startOrderLoad(scenario, server, beforeAnswer) {
  const slowly = (respond) => async (request) => {
    await beforeAnswer();
    return respond(request);
  };
  const { name, backend } = await scenario({
    script: slowly(nextMove),
    backend: slowly(() => ({ ok: true })),
    tools: {
      look: {},
      pay: { method: "POST", confirm: false },
      tag: { method: "PUT", confirm: false, effect: "repeatable" },
      refund: { method: "POST" },
    },
  });
  await server().api("PUT", "/agents/by-command", { role: "", model: name, tags: { any: [name] } });

  const received = (tool, order) =>
    backend.requests.filter(({ url, body }) => url === `/${tool}` && body.includes(`"${order}"`));
  const read = ({ id }) => server().api("GET", `/runs/${id}`);
  const list = async (filter = "") => (await server().api("GET", `/runs?limit=10000${filter}`)).items;
  const accepted = [];
  let orders = 0;

  const load = {
    unknownOutcomes: 0,

    async startRun() {
      const order = `order-${++orders}`;
      accepted.push((await server().run(orders % 2 ? name : "by-command", order, { wait: false })).id);
    },

    /** Acts as a careful person would: looks in the back end before sending anything again. */
    async decideAll(reasons = ["confirm", "outcome-unknown"]) {
      for (const run of await Promise.all((await list("&status=waiting")).map(read))) {
        const [{ reason, command, seq } = {}] = run.pending;
        if (!reasons.includes(reason)) continue;
        const happened = reason === "outcome-unknown" && received(command.name, command.body.order).length > 0;
        await server().decide(run, happened ? "deny" : "approve", { wait: false, seq });
        if (reason === "outcome-unknown") load.unknownOutcomes++;
      }
    },

    /** Sees every run to its end, checks that none is lost and no change doubled, and returns how many there were. */
    async settle() {
      const unfinished = async () => {
        await load.decideAll();
        return (await list()).filter(({ status }) => status !== "succeeded");
      };
      await expect.poll(unfinished, { timeout: 120_000, interval: 200 }).toEqual([]);
      const runs = await list();
      expect(runs.map(({ id }) => id)).toEqual(expect.arrayContaining(accepted));
      for (const { id, input: order } of runs) {
        const run = await read({ id });
        expect(run.output).toBe(`${order} is done.`);
        expect(run.steps.flatMap(({ calls }) => calls.map(({ command }) => command.name))).toEqual(PLAN);
        expect(resultsOf(run)).not.toContain(undefined);
        expect([received("pay", order).length, received("refund", order).length]).toEqual([1, 1]);
        expect(new Set(received("tag", order).map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
      }
      return runs.length;
    },
  };
  return load;
}
