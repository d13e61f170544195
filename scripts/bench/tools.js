import { join } from "node:path";
import { SEED, times } from "./harness.js";

const THINGS = ["invoice", "shelf", "ticket", "contract", "vehicle", "patient", "lesson", "recipe", "permit"];
const VERBS = ["read", "list", "count", "check", "trace", "price", "audit"];

function operationOf(i) {
  const [thing, verb] = [THINGS[(i + SEED) % THINGS.length], VERBS[(i * 3 + SEED) % VERBS.length]];
  const parameters = times(1 + (i % 5), (n) => ({
    name: `${THINGS[(i + n) % THINGS.length]}_id`,
    in: "query",
    description: `Narrows it to one of kind ${i % 97}`,
    schema: n % 2 ? { type: "integer", minimum: i } : { type: "string" },
  }));
  const description = `Will ${verb} the ${thing} of branch ${i}. Call when asked about region ${i % 70}.`;
  return [`/${thing}/${i}`, { get: { operationId: `${verb}_${thing}_${i}`, tags: [thing], description, parameters } }];
}

/** One agent that has very many tools. */
export const tools = {
  sizes: [500, 5000],
  unit: "tools",
  async measure({ reins, check, ask, cli, time, page: openPage, shown }, count) {
    const { api } = reins;
    const document = JSON.stringify({
      openapi: "3.0.3",
      info: { title: "Branches", version: "1" },
      paths: Object.fromEntries(times(count, operationOf)),
    });
    await time("Importing them from OpenAPI", () => api("POST", "/imports/openapi", { connection: "depot", document }));
    await api("PUT", "/agents/all", {
      role: "You know it all.",
      model: "stand-in",
      tags: { any: ["parcels", ...THINGS] },
    });
    const requests = {
      "A search": () => api("GET", "/tools?search=permit+region+12"),
      "A run of one call": () => check(ask("all"), 1),
      "The prompt preview": () => api("GET", "/agents/all/prompt"),
      "The coach": () => api("GET", "/agents/all/findings"),
    };
    await time("Listing all", () => api("GET", "/tools?limit=10000"), 5);
    for (const [label, request] of Object.entries(requests)) {
      await time(`${label}, the first time`, request);
      await time(`${label}, later`, request, 5);
    }
    await time("Publishing", () => reins.publish("all"));
    await time(
      "A chat turn on that version",
      () => check(async (input) => (await api("POST", "/chat/all/turns", { input, wait: true })).answer, 1),
      5,
    );
    await time("Listing published agents", () => api("GET", "/chat"), 5);
    const folder = join(reins.folder, "export");
    await time("`reins export`", () => cli("export", folder));
    await time("`reins apply`, changing nothing", () => cli("apply", folder));

    const page = await openPage();
    await time("Browser: loading the list", () => page.goto("/tools").then(() => shown(page, "Will audit")), 3);
    await time("Browser: a search", () =>
      page
        .getByLabel("Search tools")
        .fill("parcel weight")
        .then(() => shown(page, "weight and scans")),
    );
    await time(
      "Browser: loading the canvas",
      () => page.goto("/agents/all").then(() => shown(page, "Click to expand")),
      3,
    );
    await time("Browser: the prompt preview", () =>
      page
        .getByRole("tab", { name: "Prompt" })
        .click()
        .then(() => shown(page, "before the first message")),
    );
  },
};
