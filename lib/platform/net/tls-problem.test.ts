import { expect, onTestFinished, test } from "vitest";
import { startLoopback } from "../../../test/support/loopback";
import { send } from "./send";

test("https:// on a plain port is told in words", async () => {
  const server = await startLoopback(() => ({}));
  onTestFinished(server.stop);
  const url = new URL(server.url.replace("http:", "https:"));
  await expect(send({ method: "GET", url, headers: {} })).rejects.toThrow(
    /it does not speak HTTPS on that port\. Try http:\/\/ in its address\.$/,
  );
});
