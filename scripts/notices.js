// Writes the licences of the third-party packages that a build copies into dist/ and .next/.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./steps.js";

const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";

const LEGAL_FILE = /^(\w+-)?(licen[cs]es?|copying|notices?|third.?party.?(notices?|licen[cs]es?))\b/i;
const CODE_FILE = /\.([cm]?[jt]sx?|json|map)$/;
const README_LICENCE = /^(?:#+ *licen[cs]e|licen[cs]e\s*\n[-=]+)\s*\n(.*?)(?=^#|(?!.))/ims;

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

/** An optional peer of Next, which it bundles into the pages' server side whenever it is installed. */
const ADDED_BY_NEXT = ["@opentelemetry/api"];

const textOf = (...path) => readFileSync(join(...path), "utf8");
const manifestOf = (folder) => JSON.parse(textOf(folder, "package.json"));

/** The folders of the packages that have code in a bundle, from esbuild's metafile. */
export function packagesInBundle({ outputs }) {
  const files = Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs));
  const folders = files.flatMap(
    ([path, { bytesInOutput }]) => (bytesInOutput && path.match(PACKAGE_FOLDER)?.[0]) || [],
  );
  return [...new Set(folders)].map((folder) => join(ROOT, folder));
}

/** Finds a package as Node does. `require.resolve` cannot, since most packages do not export their package.json. */
function findPackage(name, from) {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (dirname(from) === from) throw new Error(`The package ${name} is not installed.`);
  return findPackage(name, dirname(from));
}

/** The dependencies and required peers of a package, without those that hold only types. */
function dependenciesOf(folder) {
  const { dependencies, peerDependencies = {}, peerDependenciesMeta = {} } = manifestOf(folder);
  const peers = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional);
  return [...Object.keys(dependencies ?? {}), ...peers].filter((name) => !name.startsWith("@types/"));
}

/**
 * The folders of the packages that the pages import, and of their dependencies. Next does not report what it bundles,
 * so this includes packages that it then drops as unused.
 */
export async function packagesInPages() {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    // Workers are loaded by URL, which esbuild does not follow.
    entryPoints: ["app/**/*.tsx", "components/**/*.worker.ts"],
    outdir: "unused",
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    packages: "external",
    metafile: true,
    logLevel: "error",
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  const names = imports.flatMap(({ external, kind, path }) =>
    external && kind !== "url-token" ? path.match(PACKAGE_NAME)[0] : [],
  );
  const folders = new Set([...names, ...ADDED_BY_NEXT].map((name) => findPackage(name, ROOT)));
  // The loop also visits the folders that it adds.
  for (const folder of folders) for (const name of dependenciesOf(folder)) folders.add(findPackage(name, folder));
  return [...folders];
}

/** Subfolders are searched too, because a package may keep the licences of code that it embeds there. */
function legalFilesIn(folder, within = "") {
  return readdirSync(join(folder, within), { withFileTypes: true }).flatMap((entry) => {
    const path = within + entry.name;
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : legalFilesIn(folder, `${path}/`);
    return LEGAL_FILE.test(entry.name) && !CODE_FILE.test(entry.name) ? path : [];
  });
}

/** Quotes only what the package says itself. A standard text would need a copyright line that its authors never wrote. */
function withoutLicenceFile(folder) {
  const readme = readdirSync(folder).find((name) => /^readme/i.test(name));
  const section = readme && textOf(folder, readme).match(README_LICENCE)?.[1].trim();
  return `This package ships no licence file.${section ? ` Its ${readme} says:\n\n${section}` : ""}`;
}

function noticeOf(folder) {
  const { name, version, license, licenses = [], author, repository, homepage } = manifestOf(folder);
  const fields = {
    Package: `${name} ${version}`,
    Licence:
      [license ?? licenses]
        .flat()
        .map((one) => one.type ?? one)
        .join(" OR ") || "not declared in package.json",
    Author: author?.name ?? author,
    Source: repository?.url ?? repository ?? homepage,
  };
  const files = legalFilesIn(folder).sort();
  const hasLicenceFile = files.some((path) => !/\/|notice|third/i.test(path));
  return [
    Object.entries(fields)
      .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
      .join("\n"),
    ...(hasLicenceFile ? [] : [withoutLicenceFile(folder)]),
    ...files.map((path) => `--- ${path} ---\n\n${textOf(folder, path).trim()}`),
  ].join("\n\n");
}

/** Writes the notices of the packages in `folders` into the folder `target`, sorted by name. */
export function writeNotices(target, introduction, folders) {
  // One version of a package can be installed in several places.
  const notices = [...new Set(folders.map(noticeOf))].sort();
  writeFileSync(join(target, NOTICES_FILE), `${[introduction, ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`);
}
