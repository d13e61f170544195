import { invalid, ReinsError } from "../errors";
import { LIMITS } from "../limits";

export type YamlFile = { path: string; text: string };

export const CHANGES = ["create", "update", "delete", "publish"] as const;
export type Change = (typeof CHANGES)[number];

export const pastTenseOf = (change: Change): string => `${change.replace(/e$/, "")}ed`;

/** What a copy does where the other project has something different under the same name. */
export const CLASH_CHOICES = ["keep", "replace"] as const;
export type ClashChoice = (typeof CLASH_CHOICES)[number];

export const isYamlName = (name: string): boolean => /\.ya?ml$/i.test(name);

/**
 * The first line of each exported file. It includes the path, so that a user's copy of the file is not mistaken for a
 * file that export wrote.
 */
export const exportMarkerOf = (path: string): string => `# reins export: ${path}`;

export function checkTotalSize(bytes: number): void {
  if (bytes > LIMITS.importBytes)
    throw new ReinsError(
      "too_large",
      `The files are larger than the limit of ${LIMITS.importBytes / 2 ** 20} MB together.`,
    );
}

/** YAML is UTF-8, or UTF-16 with a byte order mark, which is what `>` writes in Windows PowerShell. */
export function yamlFileOf(path: string, bytes: Uint8Array): YamlFile {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return { path, text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    throw invalid(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** As in "2 to create, 1 to update, 14 unchanged". */
export function tallyOf(plan: { changes: { change: Change }[]; unchanged: number }, applied: boolean): string {
  const counts = CHANGES.flatMap((kind) => {
    const count = plan.changes.filter(({ change }) => change === kind).length;
    return count > 0 ? `${count} ${applied ? pastTenseOf(kind) : `to ${kind}`}` : [];
  });
  return [...counts, `${plan.unchanged} unchanged`].join(", ");
}
