import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ownServer, temporaryFolder } from "../support/own-server";
import { answer, call } from "../support/scripted-model";

const DISK_BYTES = 16 * 2 ** 20;
const PRIVATE_MOUNTS = ["--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...PRIVATE_MOUNTS, "true"]).status === 0;

/** A small real file system, in a mount namespace of its own that the test's servers start in. */
async function smallDisk() {
  const folder = temporaryFolder();
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn("unshare", [...PRIVATE_MOUNTS, "sh", "-c", mount, folder]);
  await once(holder.stdout, "data");

  const node = join(temporaryFolder(), "node");
  const enter = `#!/bin/sh\nexec nsenter --target ${holder.pid} --user --mount --preserve-credentials "${process.execPath}" "$@"\n`;
  writeFileSync(node, enter, { mode: 0o755 });
  onTestFinished(() => void holder.kill());

  const ballast = `/proc/${holder.pid}/root${folder}/ballast`;
  return {
    folder,
    node,
    fill: () => expect(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES))).toThrow("ENOSPC"),
    free: () => rmSync(ballast),
  };
}

test.runIf(canMount)(
  "a full disk gives a clear error, loses and doubles nothing, and runs go on after it",
  async () => {
    const disk = await smallDisk();
    const reins = await ownServer({ dataFolder: disk.folder, node: disk.node });
    const stage = await reins.scenario({
      tools: { pay: { method: "POST" } },
      script: ({ json }) => (json.messages.length === 2 ? call("pay") : answer("Done.")),
      backend() {
        if (stage.backend.requests.length === 2) disk.fill();
        return { paid: true };
      },
    });
    const finished = await reins.decide(await stage.run(), "approve");
    const [interrupted, untouched] = [await stage.run(), await stage.run()];

    const diskFull = /507 .*the disk is full/;
    await expect(reins.decide(interrupted, "approve")).rejects.toThrow(diskFull);
    await expect(reins.decide(untouched, "approve")).rejects.toThrow(diskFull);
    await expect(stage.run()).rejects.toThrow(diskFull);
    await expect(reins.api("PUT", "/agents/new", { role: "", model: stage.name, tags: {} })).rejects.toThrow(diskFull);
    await expect(reins.api("POST", "/keys", { name: "new" })).rejects.toThrow(diskFull);
    expect(await reins.read(finished)).toEqual(finished);
    expect(stage.backend.requests).toHaveLength(2);

    disk.free();
    // Its result was held until it could be written, so nobody has to be asked whether it happened.
    await expect.poll(async () => (await reins.read(interrupted)).output).toBe("Done.");
    await reins.restart("SIGKILL");
    expect((await reins.decide(untouched, "approve")).output).toBe("Done.");
    expect(await reins.read(finished)).toEqual(finished);
    expect(stage.backend.requests).toHaveLength(3);
  },
);
