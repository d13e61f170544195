import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { nodeArgs } from "./reins";

function watched(child) {
  const seen = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"])
    child[stream].setEncoding("utf8").on("data", (text) => (seen[stream] += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  let read = 0;
  return Object.assign(
    once(child, "close").then(([code]) => ({ code, ...seen })),
    {
      child,
      /** Waits for the text to appear after the one that was waited for last. */
      async shows(text) {
        const rest = () => (seen.stderr || seen.stdout).slice(read);
        await expect.poll(rest).toContain(text);
        read += rest().indexOf(text) + text.length;
      },
    },
  );
}

/** Runs `reins` without blocking the scripted model, which lives in this process. Resolves to its code and output. */
export function command(reins, args, { input = "", env = {} } = {}) {
  const child = spawn(process.execPath, nodeArgs(args), { cwd: reins.folder, env: { ...reins.settings, ...env } });
  child.stdin.end(input);
  return watched(child);
}

/** The same on a real terminal, which util-linux's `script` provides. */
export function atTerminal(reins, ...args) {
  const line = `exec ${[process.execPath, ...nodeArgs(args)].map((word) => `'${word}'`).join(" ")}`;
  const session = watched(spawn("script", ["-qefc", line, "/dev/null"], { env: { ...reins.settings, TERM: "xterm" } }));
  return Object.assign(session, {
    async answer(prompt, keys) {
      await session.shows(prompt);
      session.child.stdin.write(keys);
    },
  });
}
