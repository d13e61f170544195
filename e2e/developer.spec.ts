import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { withStatus } from "../test/support/loopback";
import { BIN, startReins } from "../test/support/reins";
import { answer, call } from "../test/support/scripted-model";
import { button, expect, link, sendMessage, test } from "./fixtures";

/** Asynchronous, because the scripted model runs in this process. Rejects unless the command exits with 0. */
const terminal = async ({ settings }, ...args) =>
  (await promisify(execFile)(process.execPath, [BIN, ...args], { env: settings })).stdout;

const PARTS = "Owner Status Notes Labels Files Links Votes Watchers Budget Sprint History Subtasks".split(" ");
const SCOPES = "<table>\n  <tr>\n    <th>Scope</th>\n    <td>read</td>\n  </tr>\n</table>";
const QUESTION = "When is task 42 due?";

/** 60 operations, 12 under each tag. */
const documentFor = (url) => ({
  openapi: "3.0.3",
  info: { title: "Tracker", version: "1" },
  servers: [{ url }],
  paths: Object.fromEntries(
    ["Task", "Goal", "Team", "Project", "Portfolio"].flatMap((noun) =>
      PARTS.map((part) => [
        `/${noun}/{id}/${part}`.toLowerCase(),
        {
          get: {
            operationId: `get${noun}${part}`,
            tags: [`${noun}s`],
            summary: `Get the ${part} of a ${noun}`,
            description: SCOPES,
            parameters: [{ name: "id", in: "path", required: true, description: "Its id", schema: { type: "string" } }],
          },
        },
      ]),
    ),
  ),
});

/** Calls the tool that the message names, or one that mentions due dates, or the subtasks. Fails after an error. */
function script({ json: { messages } }, response) {
  const last = messages.at(-1).content;
  if (last.includes('"isError":true')) return void response.writeHead(400).end("The model gave up.");
  if (last.startsWith("Hello")) return answer("Good morning.");
  if (last.includes("Friday")) return answer("It is due on Friday.");
  const described = messages[0].content.match(/due date.*\ntype (\w+)/)?.[1];
  return call(last.match(/^Use (\w+)/)?.[1] ?? described ?? "getTaskSubtasks", { id: "42" });
}

test(
  "a large API is imported and narrowed, a wrong choice fixed, and its test passes on another installation",
  { tag: "@slow" },
  async ({ page, reins, scenario }, testInfo) => {
    const { name, model, backend } = await scenario({
      script,
      agent: { protocol: "command", tags: { any: ["tracker"] } },
      backend: (request, response) =>
        request.url.endsWith("subtasks") ? withStatus(500, {})(request, response) : { due: "Friday" },
    });
    const upload = (file, text) =>
      page.locator("input[type=file]").setInputFiles({ name: file, mimeType: "text/plain", buffer: Buffer.from(text) });

    await page.goto("/tools");
    await button(page, "Add from").click();
    await page.getByRole("menuitem", { name: /OpenAPI/ }).click();
    await upload("tracker.json", JSON.stringify(documentFor(backend.url)));
    await page.getByLabel("All of Portfolios").uncheck();
    await button(page, "Import 48 tools").click();
    await expect(page.getByRole("row", { name: /getGoalBudget/ })).toContainText("Budget of a Goal. Scope | read");

    await page.goto(`/agents/${name}`);
    await page.getByRole("tab", { name: /Coach/ }).click();
    await expect(page.getByText("48 tools are a lot for one agent")).toBeVisible();
    await page.getByRole("tab", { name: "Settings" }).click();
    await page.getByLabel("All of these tags").fill("Tasks");
    await page.keyboard.press("Enter");
    await expect(page.getByText("12 tools matched")).toBeVisible();
    await page.getByRole("tab", { name: /Coach/ }).click();
    const fix = button(page, 'Add "Call when the user asks to get task owner."');
    await fix.click();
    await expect(fix).toBeHidden();
    await sendMessage(page, "Hello");
    await expect(page.getByText("Good morning.")).toBeVisible();
    await expect(link(page, "Replay")).toBeVisible();
    await sendMessage(page, QUESTION);
    await expect(page.getByText(/The model gave up/)).toBeVisible();
    const failedRun = await link(page, "Replay").nth(1).getAttribute("href");

    await link(page, "Tool choice").click();
    const rows = PARTS.map((part) => `Use getTask${part},getTask${part}`);
    await upload("questions.csv", ["question,expected", ...rows, `${QUESTION},getTaskStatus`].join("\n"));
    await button(page, "Ask all").click();
    await expect(page.getByText("1 wrong of 13")).toBeVisible();
    await expect(page.getByText("Not shown: 10 tools")).toBeVisible();
    const mistake = button(page, "1 wrong: getTaskSubtasks in place of getTaskStatus");
    await expect(mistake).toBeInViewport();
    await mistake.click();
    await page.getByLabel("Description of getTaskStatus").fill("Returns a task's status and due date.");
    await button(page, "Save and run again").click();
    await expect(page.getByText("1 wrong of 13, now 0")).toBeVisible();

    await page.goto(failedRun);
    await button(page, "Fork from here").click();
    await page.getByLabel("Change a tool's description first").click();
    await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(PARTS.length);
    await page.getByRole("option", { name: /getTaskStatus/ }).click();
    await button(page, "Fork").click();
    await expect(page.getByRole("region", { name: "answer", exact: true })).toContainText("It is due on Friday.");
    await button(page, "Keep as a test").click();
    await page.getByText("Conversation history").click();
    await expect(page.getByText("Good morning.")).toBeVisible();

    const workspace = testInfo.outputPath("workspace");
    const [ci] = await Promise.all([startReins(), terminal(reins, "export", workspace, "--agent", name)]);
    try {
      await ci.api("PUT", `/models/${name}`, { provider: "openai-compatible", baseUrl: `${model.url}/v1`, model: "m" });
      await ci.api("PUT", "/connections/tracker", { kind: "http", baseUrl: backend.url });
      await terminal(ci, "apply", workspace);
      expect(await terminal(ci, "test", name)).toContain(`✓ ${QUESTION}\n\n1 passed, 0 failed`);
    } finally {
      await ci.stop("SIGKILL");
    }
    expect(model.requests.at(-1).body).toContain("Good morning.");
    expect(backend.requests.map(({ url }) => url)).toEqual(["/task/42/subtasks", "/task/42/status"]);
  },
);
