import { never } from "../test/support/loopback";
import { inputs } from "../test/support/scenario";
import { answer, call, calls, raw } from "../test/support/scripted-model";
import { expect, sendMessage, test } from "./fixtures";

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 720 }, hasTouch: true });

  test("a meeting is booked, shows in the schedule, and can be replayed", async ({ page }) => {
    const fitsTheScreen = async () => expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await page.goto("/agents/BookingAgent");
    await page.getByRole("button", { name: /Book an hour with Lynne/ }).tap();
    await page.getByLabel("subject").fill("Roadmap");
    await fitsTheScreen();
    await page.getByRole("button", { name: "Approve with edits" }).tap();
    await expect(page.getByText("Booked Roadmap")).toBeVisible();
    await sendMessage(page, "What is on Lynne's schedule tomorrow?");
    await expect(page.getByRole("article").last().getByRole("listitem").last()).toContainText("Roadmap");

    await page.getByRole("link", { name: "Replay" }).first().tap();
    await page.waitForURL(/runs/);
    await page.getByRole("button", { name: /SearchUsers/ }).tap();
    await expect(page.getByRole("region", { name: "tool_result" })).toContainText("lynne@example.com");
    await fitsTheScreen();
  });
});

test("a run outlives the page, and coming back shows what was missed", { tag: "@slow" }, async ({ page, scenario }) => {
  let release = () => {};
  const { name, backend } = await scenario({
    script: [call("slow"), answer("All done.")],
    backend: () => new Promise((resolve) => (release = resolve)),
    tools: { slow: {} },
  });
  await page.goto(`/agents/${name}`);
  await sendMessage(page, "Go.");
  await expect(page.locator('[data-status="running"]')).toContainText("slow");
  await page.goto("about:blank");
  await expect.poll(() => backend.requests.length).toBe(1);
  release({ ok: true });
  await page.goto(`/agents/${name}`);
  await expect(page.getByText("All done.")).toBeVisible();
});

test("an answer appears as it is written, and Stop stops it", async ({ page, scenario }) => {
  const beginning = {
    choices: [{ delta: { content: '{"command":{"name":"Finish","body":{"answer":"The first half' } }],
  };
  const { name } = await scenario({
    agent: { protocol: "command" },
    script: (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(`data: ${JSON.stringify(beginning)}\n\n`);
      // The page may connect after the first words, so more keep coming.
      const timer = setInterval(
        () => response.write(`data: ${JSON.stringify({ choices: [{ delta: { content: " goes on" } }] })}\n\n`),
        50,
      );
      response.on("close", () => clearInterval(timer));
      return never();
    },
  });
  await page.goto(`/agents/${name}`);
  await sendMessage(page, "Go.");
  await expect(page.getByText(/^The first half goes on/)).toBeVisible();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped.")).toBeVisible();
});

test("a denial reaches the model with its note", async ({ page, scenario }) => {
  const { name, model, backend } = await scenario({
    script: [call("wipe"), answer("Understood.")],
    tools: { wipe: { method: "DELETE" } },
  });
  await page.goto(`/agents/${name}`);
  await sendMessage(page, "Go.");
  await page.getByLabel("Note to the agent").fill("Not on a Friday");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Deny" }).click();
  await expect(page.getByText("Understood.")).toBeVisible();
  expect(model.lastMessage().content).toContain("Not on a Friday");
  expect(backend.requests).toEqual([]);
});

test.describe("in Shanghai, with the server in Riyadh", () => {
  test.use({ timezoneId: "Asia/Shanghai", serverEnv: { TZ: "Asia/Riyadh" } });

  test("a form keeps instants, digits and unlisted fields, and edits nested ones", { tag: "@slow" }, async ({
    page,
    scenario,
  }) => {
    const moment = { type: "string", format: "date-time" };
    const inputSchema = {
      ...inputs({
        from: moment,
        until: moment,
        account: { type: "integer" },
        slot: { $ref: "#/$defs/Slot" },
        tags: { type: "array", items: { type: "string" } },
      }),
      additionalProperties: true,
      $defs: { Slot: inputs({ floor: { type: "integer" }, quiet: { type: "boolean" } }) },
    };
    const asked =
      '{"from":"2027-03-01T17:30:00Z","until":"2027-03-01T18:30:00Z","account":9007199254740993,"slot":{"floor":2,"quiet":true},"tags":["a"],"extra":"seen"}';
    const { name, backend, model } = await scenario({
      script: [call("hold", asked), answer("Held.")],
      backend: (request, response) => void response.end(request.body),
      tools: { hold: { method: "POST", inputSchema } },
    });
    await page.goto(`/agents/${name}`);
    await sendMessage(page, "Go.");
    const form = page.getByRole("form");
    await expect(form.getByLabel("from")).toHaveValue("2027-03-02T01:30");
    await expect(form.getByLabel("account")).toHaveValue("9007199254740993");
    await expect(form.getByLabel("extra")).toHaveValue('"seen"');
    await form.getByLabel("until").fill("2027-03-02T04:00");
    await form.getByRole("group", { name: "slot" }).getByLabel("quiet").selectOption("No");
    await form.getByRole("button", { name: "Add to tags" }).click();
    await form.getByLabel("tags 2", { exact: true }).fill("b");
    await form.getByRole("button", { name: "Approve with edits" }).click();
    await expect(page.getByText("Held.")).toBeVisible();
    expect(backend.requests[0].body).toBe(
      asked
        .replace("2027-03-01T18:30:00Z", "2027-03-02T04:00:00+08:00")
        .replace("true", "false")
        .replace('"a"', '"a","b"'),
    );
    expect(model.requests[0].json.messages[1].content).toContain("Asia/Shanghai, UTC+08:00");

    await page.getByRole("link", { name: "Replay" }).click();
    await page.waitForURL(/runs/);
    await page.getByRole("button", { name: /hold/ }).click();
    await expect(page.getByRole("region", { name: "command" })).toContainText("9007199254740993");
  });

  test("a run's time is shown on the viewer's clock", { tag: "@slow" }, async ({ page, reins }) => {
    const { createdAt } = await reins.run("SupportAgent", "Where is order SP-1024?");
    expect(createdAt).toMatch(/Z$/);
    const inShanghai = new Date(Date.parse(createdAt) + 8 * 3_600_000);
    await page.goto("/runs");
    await expect(page.getByRole("row", { name: /SP-1024/ })).toContainText(
      new RegExp(`${inShanghai.getUTCDate()} \\w+ \\d+, ${inShanghai.toISOString().slice(11, 16)}`),
    );
  });
});

test("Arabic runs right to left, and a model's markup stays text and loads nothing", async ({ page, scenario }) => {
  const markup = '![x](http://127.0.0.1:9/leak.png) <img src="http://127.0.0.1:9/a" onerror="alert(1)"> 订单已发货';
  const { name } = await scenario({
    script: [call("حالة_الطلب", { رقم: "١٠٢٤" }), raw(`تم شحن طلبك.\n\n${markup}`)],
    tools: { حالة_الطلب: {} },
  });
  await page.goto(`/agents/${name}`);
  await sendMessage(page, "أين طلبي؟");
  const turn = page.getByRole("article");
  await expect(turn.getByText("تم شحن طلبك.")).toHaveCSS("direction", "rtl");
  await expect(turn.getByText("أين طلبي؟")).toHaveCSS("direction", "rtl");
  await expect(turn.getByRole("button", { name: /حالة_الطلب ١٠٢٤/ })).toBeVisible();
  await expect(turn).toContainText("订单已发货");
  await expect(turn.locator("img")).toHaveCount(0);
});

test("an edit outlasts a look elsewhere, and neither Enter nor a second click approves anything more", async ({
  page,
  scenario,
}) => {
  const { run, backend } = await scenario({
    script: [calls(call("pay", { amount: 500 }), call("pay", { amount: 9999 }))],
    tools: { pay: { method: "POST", inputSchema: inputs({ amount: { type: "number" } }) } },
  });
  await page.clock.install();
  await page.goto(`/runs/${(await run()).id}`);
  const approve = page.getByRole("button", { name: "Approve" }).first();
  await expect(approve).toBeEnabled();
  await page.getByLabel("amount").first().fill("50");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "Request" }).click();
  await page.getByRole("tab", { name: "Step" }).click();
  await expect(approve).toBeEnabled();
  expect(backend.requests).toEqual([]);

  // Pausing the page's clock freezes the next form at the moment when it moves under the pointer.
  await page.clock.pauseAt(Date.now() + 600_000);
  await approve.click();
  await expect.poll(() => page.clock.runFor(30).then(() => page.getByRole("form").count())).toBe(1);
  await expect(approve).toBeDisabled();
  await expect.poll(() => backend.requests.map(({ json }) => json)).toEqual([{ amount: 50 }]);
});

test("the playground stands in for the caller of a tool with a bound input", { tag: "@slow" }, async ({
  page,
  scenario,
}) => {
  const { name, backend } = await scenario({
    script: [call("orders"), answer("None.")],
    tools: {
      orders: {
        inputSchema: inputs({ customer: { type: "string" } }),
        bindings: { customer: { context: "customer_id" } },
      },
    },
  });
  await page.goto(`/agents/${name}`);
  await page.getByLabel("customer_id").fill("c7");
  await sendMessage(page, "My orders?");
  await expect(page.getByText("None.", { exact: true })).toBeVisible();
  expect(backend.requests[0].url).toBe("/orders?customer=c7");
});

test.describe("in Berlin", () => {
  test.use({ timezoneId: "Europe/Berlin", locale: "en-US" });

  test("a year can be typed over a date, and half a date is not sent", { tag: "@slow" }, async ({ page, scenario }) => {
    const { name, backend } = await scenario({
      tools: { book: { method: "POST", inputSchema: inputs({ at: { type: "string", format: "date-time" } }, []) } },
      script: [call("book", { at: "2027-03-01T09:00:00+01:00" }), answer("Booked.")],
    });
    await page.goto(`/agents/${name}`);
    await sendMessage(page, "Book it");
    const field = page.locator("form input[type=datetime-local]");
    await field.focus();
    for (const key of ["Tab", "Tab", "Backspace"]) await page.keyboard.press(key);
    await page.getByRole("button", { name: /^Approve/ }).click();
    expect(await field.evaluate(({ validity }) => validity.valid)).toBe(false);

    await field.click({ position: { x: 16, y: 12 } });
    for (const key of ["Tab", "Tab", ..."2028"]) await page.keyboard.press(key);
    await page.getByRole("button", { name: "Approve with edits" }).click();
    await expect(page.getByText("Booked.")).toBeVisible();
    expect(backend.requests.map(({ json }) => json)).toEqual([{ at: "2028-03-01T09:00:00+01:00" }]);
  });
});
