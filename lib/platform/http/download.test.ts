import { expect, onTestFinished, test } from "vitest";
import { startLoopback } from "../../../test/support/loopback";
import { Download, sendDownload } from "./download";

async function offering(download) {
  const sent = [];
  const server = await startLoopback((_, response) => void sent.push(sendDownload(response, download)));
  onTestFinished(server.stop);
  return { response: await fetch(server.url), sent };
}

test("a download has its name, in any script, and all its chunks", async () => {
  const { response } = await offering(new Download("運行 (1).csv", "text/csv", ["a,", "b"]));
  expect(response.headers.get("content-disposition")).toBe(
    "attachment; filename*=UTF-8''%E9%81%8B%E8%A1%8C%20%281%29.csv",
  );
  expect(await response.text()).toBe("a,b");
});

test("an endless download ends when the client goes", async () => {
  async function* endless() {
    for (;;) yield "x".repeat(65_536);
  }
  const { response, sent } = await offering(new Download("x", "text/plain", endless()));
  await response.body.cancel();
  await expect(sent[0]).resolves.toBeUndefined();
});
