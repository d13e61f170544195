import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { type ClashChoice, tallyOf } from "@/lib/core/definitions/transfer";
import { listed } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { pathIn } from "../../data/page-project";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import type { ListedProject } from "../../data/use-projects";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, Field, Select } from "../../ui/forms/field";
import { Callout, Loading } from "../../ui/states";
import { ChangeList } from "./change-list";
import { usePreview } from "./use-preview";

type Report = Outputs["transfer"]["previewCopy"];

type MissingProps = { report: Report; to: string; share: boolean; onChange(share: boolean): void };

function Missing({ report: { missing, mayShare }, to, share, onChange }: MissingProps) {
  const names = missing.map(({ kind, name }) => `the ${kind} "${name}"`);
  const them = missing.length === 1 ? "it" : "them";
  return (
    <Callout tone="waiting">
      <p>
        {to} lacks {listed(names, 10)}. {!mayShare && `Ask an admin to share ${them}, or to add ${them} there.`}
      </p>
      {mayShare && (
        <Checkbox value={share} onChange={onChange} className="mt-1 text-ink">
          Share {them} with {to}, whose builders can then use {them}
        </Checkbox>
      )}
    </Callout>
  );
}

const gainsIn = ({ gains }: Report) =>
  gains.map(({ agent, tools }) => `Through its tags, ${agent} also gets ${listed(tools, 10)} there.`).join("\n");

type Props = {
  name: string;
  /** The other projects in which the user is a builder. There is at least one. */
  projects: ListedProject[];
  /** Stores pending edits first, and resolves to whether that worked. */
  prepare?(): Promise<boolean>;
  onClose(): void;
};

export function CopyDialog({ name, projects, prepare, onClose }: Props) {
  const [choices, setChoices] = useState<{ to: string; onClash?: ClashChoice; share?: boolean }>({
    to: projects[0]?.name ?? "",
  });
  const { to, onClash, share = false } = choices;
  const preview = usePreview({ to, onClash }, async () => {
    if (prepare && !(await prepare())) throw new Error("Your edits could not be saved. Fix or discard them first.");
    return api.transfer.previewCopy({ name, to, onClash });
  });
  const copy = useAction(api.transfer.copy, {
    inPlace: true,
    onDone() {
      const path = pathIn(projects.find((project) => project.name === to) ?? { name: to }, pathTo.agent(name));
      toast.success(`Copied to ${to}`, {
        action: (
          <a href={path} className="link ms-auto">
            Open
          </a>
        ),
      });
      onClose();
    },
  });
  const { report } = preview;
  const isReady =
    report &&
    report.changes.length > 0 &&
    report.problems.length === 0 &&
    (report.clashes.length === 0 || onClash) &&
    (report.missing.length === 0 || share);
  return (
    <FormDialog
      wide
      title={`Copy ${name} to another project`}
      text="The copy is a draft, with its tools, the agents that it calls and their tests. It is not published, and has no public link."
      submit="Copy"
      danger={onClash === "replace"}
      disabled={!isReady || preview.isFetching}
      action={copy}
      aside={report && <span className="text-muted">{tallyOf(report, false)}</span>}
      onSubmit={() =>
        copy.mutate({ name, to, onClash, share, digest: report?.digest }, { onError: () => preview.refetch() })
      }
      onClose={onClose}
    >
      <div className="grid gap-3.5 sm:grid-cols-2">
        <Field label="Project">
          <Select
            value={to}
            options={projects.map(({ name }): [string, string] => [name, name])}
            onChange={(to) => setChoices({ to })}
          />
        </Field>
        {(onClash || Boolean(report?.clashes.length)) && (
          <Field label="Where the names clash">
            <Select<ClashChoice | "">
              value={onClash ?? ""}
              options={{ "": "Choose…", keep: `Keep what ${to} has`, replace: "Replace it with the copy" }}
              onChange={(choice) => setChoices({ to, onClash: choice || undefined })}
            />
          </Field>
        )}
      </div>
      {preview.isPending && <Loading />}
      <Callout>{preview.error?.message ?? report?.problems.join("\n")}</Callout>
      {report && (
        <>
          <Callout tone="waiting">
            {report.clashes.length > 0 && `${to} has its own ${listed(report.clashes, 10)}, with other content.`}
          </Callout>
          {report.missing.length > 0 && (
            <Missing report={report} to={to} share={share} onChange={(share) => setChoices({ ...choices, share })} />
          )}
          <Callout tone="waiting">{gainsIn(report)}</Callout>
          <Callout tone="info">
            {report.changes.length > 0 ? report.notes.join("\n") : "There is nothing to copy."}
          </Callout>
          {report.changes.length > 0 && <ChangeList changes={report.changes} collapsed />}
        </>
      )}
    </FormDialog>
  );
}
