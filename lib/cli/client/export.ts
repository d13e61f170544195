import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exportMarkerOf, isYamlName, type YamlFile } from "../../core/definitions/transfer";
import { ReinsError } from "../../core/errors";
import { printStatus } from "../output";
import { type ClientOptions, connect } from "./connect";

const FOLDERS = ["agents", "tools", "tests", "channels"];

const textAt = (file: string) =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : undefined;

/** The files that an earlier export wrote, and that still have the name that it gave them. */
function exportedIn(folder: string): string[] {
  const paths = FOLDERS.filter((name) => existsSync(join(folder, name))).flatMap((name) =>
    readdirSync(join(folder, name)).map((file) => `${name}/${file}`),
  );
  return paths
    .filter(isYamlName)
    .filter((path) => textAt(join(folder, path))?.split("\n", 1)[0]?.trim() === exportMarkerOf(path.normalize()));
}

function writeAll(folder: string, files: YamlFile[], stale: string[]): number {
  const isForeign = (text = "") =>
    text.trim() !== "" && !/^kind: ["']?(agent|tool|tests|channels)\b/m.test(text.trim());
  const foreign = files.find(({ path }) => isForeign(textAt(join(folder, path))));
  if (foreign)
    throw new ReinsError(
      "conflict",
      `${join(folder, foreign.path)} holds something else. Move it, or export elsewhere.`,
    );
  // Remove stale files first: on a case-insensitive file system, a stale file may be the one that is written next.
  for (const path of stale) rmSync(join(folder, path));
  const differing = files.filter(({ path, text }) => textAt(join(folder, path))?.replaceAll("\r\n", "\n") !== text);
  for (const { path, text } of differing) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return differing.length;
}

type Options = ClientOptions & { agent?: string[]; channels: boolean };

export async function exportTo(target: string, { agent: agents, channels, project }: Options): Promise<void> {
  const { api } = await connect({ project });
  const oneFile = target === "-" || isYamlName(target);
  const { files, notes, others } = await api.transfer.export({ agents, channels, oneFile });
  const text = files[0]?.text ?? "";
  if (target === "-") process.stdout.write(text);
  else if (oneFile) {
    writeAll("", [{ path: target, text }], []);
    printStatus(`Exported to ${target}`);
  } else {
    const current = new Set([...files.map(({ path }) => path), ...others]);
    const stale = exportedIn(target).filter((path) => !current.has(path.normalize()));
    const written = writeAll(target, files, stale);
    for (const path of stale) printStatus(`Removed ${join(target, path)}`);
    printStatus(
      `Exported to ${target}: ${written} written, ${stale.length} removed, ${files.length - written} unchanged`,
    );
  }
  for (const note of notes) printStatus(note, "yellow");
}
