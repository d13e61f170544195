import { useQuery } from "@tanstack/react-query";
import { Download, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { checkTotalSize, type YamlFile, yamlFileOf } from "@/lib/core/definitions/transfer";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useCan } from "../../data/use-role";
import { Button } from "../../ui/button";
import { Select } from "../../ui/forms/field";
import { Section } from "../../ui/layout";
import { Callout } from "../../ui/states";
import { ApplyDialog } from "./apply-dialog";

function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function readAll(chosen: File[]): Promise<YamlFile[]> {
  checkTotalSize(chosen.reduce((sum, { size }) => sum + size, 0));
  return Promise.all(chosen.map(async (file) => yamlFileOf(file.name, new Uint8Array(await file.arrayBuffer()))));
}

function Transfer() {
  const agents = useQuery(queries.agents.list.queryOptions({ input: { limit: 10_000 } })).data?.items ?? [];
  const [chosen, setChosen] = useState("");
  const agent = agents.find(({ name }) => name === chosen)?.name;
  const download = useAction(() => api.transfer.export({ agents: agent ? [agent] : [], oneFile: true }), {
    onDone: ({ files: [file] }) => file && saveFile(agent ? `${agent}.yaml` : file.path, file.text),
  });
  const upload = useAction(readAll);
  const picker = useRef<HTMLInputElement>(null);
  return (
    <Section title="Export and apply">
      <p className="text-muted">
        Agents with their tools, tests, triggers and chat settings as YAML, to keep in Git or to take to another server.
        Models, connections and secrets stay here. An upload shows what would change before it is applied.
      </p>
      <div className="flex flex-wrap gap-2">
        <Select
          aria-label="What to download"
          className="max-w-48"
          value={agent ?? ""}
          options={[["", "Everything"], ...agents.map(({ name }): [string, string] => [name, name])]}
          onChange={setChosen}
        />
        <Button icon={Download} busy={download.isPending} onClick={() => download.mutate()}>
          Download
        </Button>
        <Button icon={Upload} className="sm:ms-auto" onClick={() => picker.current?.click()}>
          Upload…
        </Button>
        <input
          hidden
          multiple
          ref={picker}
          type="file"
          accept=".yaml,.yml"
          onChange={({ target }) => {
            if (target.files?.length) upload.mutate([...target.files]);
            // Otherwise the user could not choose the same file again after correcting it.
            target.value = "";
          }}
        />
      </div>
      <Callout tone="waiting">{download.data?.notes.join("\n")}</Callout>
      {upload.data && <ApplyDialog files={upload.data} onClose={upload.reset} />}
    </Section>
  );
}

export const TransferSection = () => (useCan("builder") ? <Transfer /> : null);
