import { utils, write } from "@e965/xlsx";
import { startLoopback } from "../test/support/loopback";
import { answer, call, startModel } from "../test/support/scripted-model";
import { expect, sendMessage, test } from "./fixtures";

const PHONE = { width: 375, height: 720 };

const LEADS = [
  {
    language: "Arabic",
    direction: "rtl",
    tag: "الطلبات",
    format: "csv",
    sheet: [
      ["الطلب", "العميل", "المبلغ"],
      ["A-١٠٢٤", "أَحمد", "١٬٢٥٠٫٥٠ ر.س.\u200f"],
      ["A-١٠٢٥", "فاطمة", "٣٠٠ ر.س.\u200f"],
      ["الإجمالي", "", "١٬٥٥٠٫٥٠ ر.س.\u200f"],
    ],
    customer: "احمد",
    refund: "استرداد",
    agent: "مساعد الدعم",
    message: "أريد استرداد مبلغ طلبي",
    apology: "تعذّر البحث الآن.",
    typedAmount: "٢٠٠٫٥",
    bold: "A-1024:",
    rest: " تم استرداد المبلغ.",
  },
  {
    language: "Chinese",
    direction: "ltr",
    tag: "订单",
    format: "xlsx",
    sheet: [
      ["订单号", "客户", "金额"],
      ["Ａ－１０２４", "王小明", "１，２５０．５０元"],
      ["A-1025", "李华", "300元"],
      ["合计", "", "1550.5元"],
    ],
    customer: "小明",
    refund: "退款",
    agent: "客服助手",
    message: "我要退款",
    apology: "暂时查不到订单。",
    typedAmount: "２００。５",
    bold: "已退款：",
    rest: "三天内到账。",
  },
] as const;

/** Types through an input method: Escape drops a first attempt, and Enter confirms the second. */
async function compose(field, text) {
  await field.focus();
  const browser = await field.page().context().newCDPSession(field.page());
  for (const [key, chosen] of Object.entries({ Escape: "", Enter: text })) {
    await browser.send("Input.imeSetComposition", { text: "a", selectionStart: 1, selectionEnd: 1 });
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, windowsVirtualKeyCode: 229 });
    await browser.send("Input.insertText", { text: chosen });
  }
  // Safari reports that Enter only once the composition has ended.
  await field.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(field).toHaveValue(text);
}

for (const lead of LEADS) {
  test(`a support lead goes from a spreadsheet to an edited refund in ${lead.language}`, { tag: "@slow" }, async ({
    page,
    reins,
  }) => {
    const [order, , amount] = lead.sheet[0];
    const lookup = `search_${lead.tag}`;
    const findOrder = call(lookup, { [order]: "A-1024", search: lead.customer });
    const refunds = await startLoopback(() => ({ ok: true }));
    const model = await startModel([
      findOrder,
      answer(lead.apology),
      findOrder,
      call(lead.refund, { [order]: "A-1024", [amount]: 1250.5 }),
      answer(`**${lead.bold}**${lead.rest}`),
    ]);
    await reins.api("PUT", "/models/own", { provider: "openai-compatible", baseUrl: model.url, model: "scripted" });
    const dialog = page.getByRole("dialog");
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const follow = (name) => page.getByRole("link", { name, exact: true }).last().click();
    async function addFrom(name) {
      await press("Add from");
      await page.getByRole("menuitem", { name }).click();
    }

    await test.step("upload the orders", async () => {
      await page.goto("/tools");
      await addFrom("Spreadsheet");
      const book = utils.book_new(utils.aoa_to_sheet(lead.sheet.map((row) => [...row])));
      await dialog.getByLabel("CSV or Excel file").setInputFiles({
        name: `${lead.tag}.${lead.format}`,
        mimeType: "application/octet-stream",
        buffer: write(book, { type: "buffer", bookType: lead.format }),
      });
      await expect(dialog.getByRole("cell", { name: "1250.5" })).toBeVisible();
      await expect(dialog.getByText("Showing 2 of 2 rows")).toBeVisible();
      await press("Create tool");
      await expect(page.getByRole("heading", { name: lookup })).toBeVisible();
    });

    await test.step("add the refund call", async () => {
      await follow("Tools");
      await addFrom("cURL command");
      const body = JSON.stringify({ [order]: "A-1", [amount]: 5 });
      await dialog.getByLabel("Command").fill(`curl ${refunds.url}/${lead.refund} --json '${body}'`);
      await dialog.getByLabel("Name", { exact: true }).fill(lead.refund);
      await compose(dialog.getByLabel("Tags"), lead.tag);
      await dialog.getByLabel("What it does").fill(lead.message);
      await press("Create tool");
      await expect(page.getByLabel("Path", { exact: true })).toHaveValue(`/${lead.refund}`);
    });

    await test.step("build the agent, and make its lookup fail", async () => {
      await follow("Agents");
      await press("New agent");
      await dialog.getByLabel("Name").fill(lead.agent);
      await dialog.getByLabel("Tools with these tags").fill(`${lead.tag}、`);
      await press("Create agent");
      await press("Rehearse");
      await dialog.getByLabel(`What ${lookup} does`).selectOption("Fails with a status");
      await dialog.getByRole("button", { name: "Rehearse" }).click();
      await compose(page.getByLabel("Message", { exact: true }), lead.message);
      await page.keyboard.press("Enter");
      await expect(page.getByText(lead.apology)).toBeVisible();
      expect(model.lastMessage().content).toContain("HTTP 500");
    });

    const visitor = await test.step("share the link", async () => {
      await follow("Publish");
      await press("Publish");
      await expect(page.getByText("Published: version 1")).toBeVisible();
      await follow("Chat");
      await press("Turn on the public link");
      await expect(page.getByText("This link opens only on the computer")).toBeVisible();
      const tab = await page.context().newPage();
      await tab.setViewportSize(PHONE);
      await tab.goto(await page.getByRole("link", { name: "/c/" }).innerText());
      await sendMessage(tab, lead.message);
      await expect(tab.getByText("Waiting for staff")).toBeVisible();
      expect(JSON.parse(model.lastMessage().content).commandResponse.matches).toBe(1);
      return tab;
    });

    await test.step("approve less, on a phone", async () => {
      await page.setViewportSize(PHONE);
      await follow(/^Approvals/);
      await page.getByRole("link", { name: lead.message }).click();
      await page.getByLabel(amount, { exact: true }).fill(lead.typedAmount);
      await expect(page.getByLabel("Note to the agent")).toBeInViewport({ ratio: 1 });
      await press("Approve with edits");
      await expect(visitor.locator("strong")).toContainText(lead.bold);
      await expect(visitor.locator("strong")).toHaveCSS("direction", lead.direction);
      expect(refunds.requests.map(({ url, json }) => [url, json])).toEqual([
        [encodeURI(`/${lead.refund}`), { [order]: "A-1024", [amount]: 200.5 }],
      ]);
    });
    model.stop();
    refunds.stop();
  });
}
