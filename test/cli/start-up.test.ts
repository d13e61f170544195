import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startReins } from "../support/reins";

async function occupy(port) {
  const server = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void server.close());
  // If something else has the port already, that serves as well.
  await once(server, "listening").catch(() => {});
  return server.address()?.port;
}

test("when the default port is taken it takes another, says so, and the samples work there", async () => {
  await occupy(3000);
  const reins = await startReins({ env: { PORT: "" } });
  onTestFinished(() => reins.stop());
  expect(reins.output()).toContain(`Port 3000 is taken, so Reins is using ${new URL(reins.url).port}.`);
  expect(reins.cli("link")).toContain(reins.url);
  expect((await reins.run("SupportAgent", "Where is order SP-1024?")).output).toContain("shipped");
  for (const file of ["secret.key", "reins.db"]) expect(statSync(join(reins.folder, file)).mode & 0o077).toBe(0);
});

test("a port that was asked for is never swapped, and a bad setting is named", async () => {
  const port = await occupy(0);
  await expect(startReins({ env: { PORT: String(port) } })).rejects.toThrow(`Port ${port} is taken`);
  await expect(startReins({ env: { REINS_URL: "reins.example.com" } })).rejects.toThrow("REINS_URL:");
});

test("`reins link` says when no server is running", async () => {
  const reins = await startReins();
  await reins.stop();
  expect(() => reins.cli("link")).toThrow("Reins is not running");
});
