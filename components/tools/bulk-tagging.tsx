import { useState } from "react";
import { withoutTags, withTags } from "@/lib/core/tag-filter";
import { effectsOnAgents } from "../canvas/gestures";
import { api, type ToolSummary } from "../data/api";
import { tagsOf, useAgents } from "../data/lists";
import { useAction } from "../data/use-action";
import { FormDialog } from "../ui/dialog";
import { Field } from "../ui/field";
import { count } from "../ui/format";
import { Notice } from "../ui/states";
import { TagInput } from "../ui/tags";

type Props = { tools: ToolSummary[]; knownTags: string[]; onDone(): void; onClose(): void };

export function BulkTagging({ tools, knownTags, onDone, onClose }: Props) {
  const [add, setAdd] = useState<string[]>([]);
  const [remove, setRemove] = useState<string[]>([]);
  const retag = useAction(() => api.tools.retag({ tools: tools.map(({ name }) => name), add, remove }), {
    inPlace: true,
    onDone,
  });
  const changes = tools.map((tool) => ({ tool, tags: withTags(withoutTags(tool.tags, remove), add) }));
  return (
    <FormDialog
      title={`Tag ${count(tools.length, "tool")}`}
      submit="Apply"
      action={retag}
      onSubmit={retag.mutate}
      onClose={onClose}
    >
      <Field label="Add tags">
        <TagInput value={add} suggestions={knownTags} onChange={setAdd} />
      </Field>
      <Field label="Remove tags">
        <TagInput
          value={remove}
          placeholder="Name a tag"
          suggestions={tagsOf(tools).map(({ tag }) => tag)}
          onChange={setRemove}
        />
      </Field>
      <Notice tone="info">
        {effectsOnAgents(useAgents().data ?? [], changes).join(" ") || "No agent gains or loses a tool."}
      </Notice>
    </FormDialog>
  );
}
