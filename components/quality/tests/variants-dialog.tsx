import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { useVersions } from "../../building/versions/use-versions";
import { queries } from "../../data/api";
import { useAgents, useModels } from "../../data/lists";
import { draftLabel } from "../../runs/list/run-filters";
import { Button, IconButton } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, NumberInput, Select } from "../../ui/forms/field";
import type { Variant } from "../use-evaluation";

const MAX_VARIANTS = 8;

type Option = [string, string];
type Props = { agent: string; onRun(options: { variants: Variant[]; repeats?: number }): void; onClose(): void };

export function VariantsDialog({ agent, onRun, onClose }: Props) {
  const agents = useAgents().data ?? [];
  const [variants, setVariants] = useState<Variant[]>([{ protocol: "command" }, { protocol: "native" }]);
  const [repeats, setRepeats] = useState<number | undefined>(3);
  const snapshots = useQuery(queries.history.snapshots.queryOptions({ input: { name: agent } })).data?.items ?? [];
  const versions = useVersions(agent).data?.items ?? [];
  // A draft that was published has its version's snapshot, and is offered once, as that version.
  const earlier = new Map([
    ...snapshots.map((each): Option => [each.snapshot, draftLabel(each)]),
    ...versions.toReversed().map(({ snapshot, version }): Option => [snapshot, `Version ${version}`]),
  ]);
  const drafts: Option[] = [
    ["", "The current draft"],
    ...[...earlier].map(([snapshot, label]): Option => [`snapshot/${snapshot}`, `Earlier: ${label}`]),
    ...agents.filter(({ name }) => name !== agent).map(({ name }): Option => [`agent/${name}`, `The agent ${name}`]),
  ];
  const models: Option[] = [
    ["", "The agent's model"],
    ...(useModels().data ?? []).map(({ name }): Option => [name, name]),
  ];

  return (
    <FormDialog
      wide
      title="Compare side by side"
      text="Every test runs on each variant. With repeats, you get a pass rate."
      submit="Run"
      onSubmit={() => {
        onRun({ variants, repeats });
        onClose();
      }}
      onClose={onClose}
    >
      {[...variants.entries()].map(([i, variant]) => {
        const set = (changed: Variant) => setVariants(variants.with(i, changed));
        function setDraft(option: string) {
          const [field, value] = option.split("/");
          set({
            model: variant.model,
            ...(field !== "snapshot" && { protocol: variant.protocol }),
            ...(field && { [field]: value }),
          });
        }
        return (
          <div key={i} className="grid grid-cols-[1fr_1fr_10rem_auto] gap-2 max-sm:grid-cols-2">
            <Select
              aria-label={`Draft ${i + 1}`}
              value={variant.snapshot ? `snapshot/${variant.snapshot}` : variant.agent && `agent/${variant.agent}`}
              options={drafts}
              onChange={setDraft}
            />
            <Select
              aria-label={`Model ${i + 1}`}
              value={variant.model}
              options={models}
              onChange={(model) => set({ ...variant, model: model || undefined })}
            />
            <Select<"" | "command" | "native">
              aria-label={`Protocol ${i + 1}`}
              disabled={Boolean(variant.snapshot)}
              value={variant.protocol}
              options={{ "": "The agent's protocol", command: "Command", native: "Native" }}
              onChange={(protocol) => set({ ...variant, protocol: protocol || undefined })}
            />
            <IconButton
              label={`Remove variant ${i + 1}`}
              icon={X}
              disabled={variants.length === 1}
              onClick={() => setVariants(variants.toSpliced(i, 1))}
            />
          </div>
        );
      })}
      <Button
        small
        icon={Plus}
        className="w-fit"
        disabled={variants.length >= MAX_VARIANTS}
        onClick={() => setVariants([...variants, {}])}
      >
        Add a variant
      </Button>
      <Field label="Repeats" className="w-24">
        <NumberInput min={1} max={100} step={1} placeholder="1" value={repeats} onChange={setRepeats} />
      </Field>
    </FormDialog>
  );
}
