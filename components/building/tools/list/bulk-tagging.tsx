import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { withTags } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import { api, queries, type ToolSummary } from "../../../data/api";
import { tagsOf } from "../../../data/lists";
import { useAction } from "../../../data/use-action";
import { FormDialog } from "../../../ui/dialog";
import { Field } from "../../../ui/forms/field";
import { TagInput } from "../../../ui/forms/tags";
import { TagEffects } from "./tag-effects";

type Props = { tools: ToolSummary[]; knownTags: string[]; onDone(): void; onClose(): void };

/** Includes text that is still being typed, because pressing Apply turns it into a tag. */
function useTypedTags() {
  const [value, onChange] = useState<string[]>([]);
  const [typing, onTyping] = useState("");
  return [withTags(value, typing ? [typing] : []), { value, onChange, onTyping }] as const;
}

export function BulkTagging({ tools, knownTags, onDone, onClose }: Props) {
  const [add, adding] = useTypedTags();
  const [remove, removing] = useTypedTags();
  const input = { tools: tools.map(({ name }) => name), add, remove };
  const preview = useQuery(queries.tags.previewTagging.queryOptions({ input, gcTime: 0 }));
  const retag = useAction(() => api.tools.retag({ ...input, digest: preview.data?.digest }), { inPlace: true, onDone });
  return (
    <FormDialog
      title={`Tag ${count(tools.length, "tool")}`}
      submit="Apply"
      disabled={!preview.isSuccess}
      action={retag}
      onSubmit={() => retag.mutate(undefined, { onError: () => preview.refetch() })}
      onClose={onClose}
    >
      <Field label="Add tags">
        <TagInput {...adding} suggestions={knownTags} />
      </Field>
      <Field label="Remove tags">
        <TagInput {...removing} placeholder="Enter a tag" suggestions={tagsOf(tools).map(({ tag }) => tag)} />
      </Field>
      <TagEffects preview={preview} />
    </FormDialog>
  );
}
