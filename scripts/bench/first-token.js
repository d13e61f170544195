import { ADMIN_KEY } from "../../test/support/reins.ts";
import { median } from "./harness.js";

const ROUNDS = 21;
const MODEL_MS = 50;
const headers = { authorization: `Bearer ${ADMIN_KEY}` };

/** The time until the answer's first word has arrived, which is before the model has finished. */
async function firstWordMs(open) {
  const began = performance.now();
  let ms = null;
  for await (const text of (await open()).body.pipeThrough(new TextDecoderStream()))
    if (text.includes("Together")) ms ??= performance.now() - began;
  return ms;
}

/** How much later the first token comes through Reins than straight from the model. */
export const firstToken = {
  sizes: [1000, 10_000],
  unit: "characters",
  async measure({ reins, mockUrl, task, note }, length) {
    const input = `${task(0, MODEL_MS).input} Slowly. `.padEnd(length, "Some more about the parcels. ");
    const messages = [{ role: "user", content: input }];
    const post = (url, body) => fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    const follow = async (path, body) =>
      fetch(`${reins.url}/api/v1${path}/${(await reins.api("POST", path, body)).id}/events`, { headers });
    const ways = {
      "REST events": () => follow("/runs", { agent: "command", input }),
      "Chat events": () => follow("/chat/command/turns", { input }),
      "OpenAI endpoint": () => post(`${reins.url}/v1/chat/completions`, { model: "command", messages, stream: true }),
    };
    for (const [label, way] of Object.entries(ways)) {
      const added = [];
      for (let round = 0; round < ROUNDS; round++)
        added.push((await firstWordMs(way)) - (await firstWordMs(() => post(mockUrl, { messages }))));
      note(`${label}, ms added`, median(added));
    }
  },
};
