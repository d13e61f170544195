import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, normalize } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  checkTotalSize,
  isYamlName,
  pastTenseOf,
  tallyOf,
  type YamlFile,
  yamlFileOf,
} from "../../core/definitions/transfer";
import { ReinsError } from "../../core/errors";
import { EXIT } from "../exit-codes";
import { print, printStatus, type Tone } from "../output";
import { type ClientOptions, connect } from "./connect";

const TONES: Record<string, Tone> = { "+": "green", "-": "red", "~": "yellow", "@": "dim" };

/** Skips hidden folders and node_modules, which hold other programs' YAML. */
const yamlFilesIn = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? yamlFilesIn(path) : isYamlName(path) ? path : [];
    })
    .sort();

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ReinsError("not_found", `There is no file or folder named ${path}.`);
  const files = stats.isDirectory() ? yamlFilesIn(path) : [normalize(path)];
  if (files.length === 0) throw new ReinsError("not_found", `There is no .yaml file in ${path}.`);
  return files;
}

async function read(given: string[]): Promise<YamlFile[]> {
  const paths = [...new Set(given.filter((path) => path !== "-").flatMap(filesAt))];
  checkTotalSize(paths.reduce((sum, path) => sum + statSync(path).size, 0));
  const files = paths.map((path) => yamlFileOf(path, readFileSync(path)));
  return given.includes("-") ? [...files, yamlFileOf("stdin", await buffer(process.stdin))] : files;
}

type Options = ClientOptions & { dryRun?: boolean; check?: boolean; prune?: boolean; publish?: boolean; note?: string };

export async function apply(paths: string[], options: Options): Promise<void> {
  const { check, dryRun = check, prune, publish, note } = options;
  const files = await read(paths);
  const { api } = await connect(options);
  const request = { files, prune, publish, note };
  const applied = dryRun ? undefined : await api.transfer.apply(request);
  const report = applied ?? (await api.transfer.preview(request));
  for (const { change, subject, diff } of report.changes) {
    if (!dryRun) print(`${pastTenseOf(change)} ${subject}`);
    else {
      print(`${change} ${subject}`, "bold");
      for (const line of [...diff.split("\n"), ""]) print(line, TONES[line.charAt(0)]);
    }
  }
  for (const warning of [...report.warnings, ...(applied?.unfilled ?? [])])
    printStatus(`! ${warning}`, ["bold", "yellow"]);
  for (const remark of report.notes) printStatus(remark, "yellow");
  for (const { subject, page } of applied?.newAddresses ?? [])
    printStatus(`Find the address of the ${subject} at ${page}`);
  print(`${tallyOf(report, !dryRun)}${dryRun ? ". This was a dry run." : ""}`);
  if (check && report.changes.length > 0) process.exitCode = EXIT.differs;
}
