import { exportMarkerOf, type YamlFile } from "../../core/definitions/transfer";
import { fieldsOf } from "./documents";
import { type Item, isChannel, labelOf } from "./items";
import { secretFilter } from "./withheld";
import { toYaml } from "./yaml";

const ONE_FILE = "reins.yaml";

function documentOf(items: Item[]): object {
  const [first] = items as [Item];
  if (!("agent" in first)) return fieldsOf(first);
  const { agent } = first;
  const all = (kind: Item["kind"]) => {
    const found = items.filter((item) => item.kind === kind).map(fieldsOf);
    return found.length > 0 ? found : undefined;
  };
  return isChannel(first)
    ? { kind: "channels", agent, audience: all("audience")?.[0], chat: all("chat")?.[0], triggers: all("trigger") }
    : { kind: "tests", agent, tests: all("test"), questions: all("questions")?.[0] };
}

type Input = { byPath: Map<string, Item[]>; secrets: string[]; oneFile: boolean };

export function writeFiles({ byPath, secrets, oneFile }: Input): { files: YamlFile[]; notes: string[] } {
  const { withhold } = secretFilter(secrets);
  const notes = new Set<string>();
  const shown = (item: Item) =>
    withhold(item, (path) => {
      if (path[0] !== "source") notes.add(`A secret was withheld from the ${labelOf(item)}, at ${path.join(".")}.`);
    });
  const written = [...byPath].map(([path, items]) => ({ path, text: toYaml(documentOf(items.map(shown))) }));
  const files = oneFile
    ? [{ path: ONE_FILE, text: written.map(({ text }) => `---\n${text}`).join("") }]
    : written.map(({ path, text }) => ({ path, text: `${exportMarkerOf(path)}\n${text}` }));
  return { files, notes: [...notes] };
}
