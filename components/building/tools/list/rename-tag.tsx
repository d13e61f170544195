import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { hasTag, withoutTags } from "@/lib/core/definitions/tag-filter";
import { api, queries } from "../../../data/api";
import { useAction } from "../../../data/use-action";
import { FormDialog } from "../../../ui/dialog";
import { Field, Input } from "../../../ui/forms/field";
import { TagEffects } from "./tag-effects";

type Props = { tag: string; knownTags: string[]; onDone(to: string): void; onClose(): void };

export function RenameTag({ tag, knownTags, onDone, onClose }: Props) {
  const [typed, setTyped] = useState(tag);
  const input = { name: tag, to: typed.trim() || tag };
  const preview = useQuery(queries.tags.previewRename.queryOptions({ input, gcTime: 0 }));
  const rename = useAction(() => api.tags.rename({ ...input, digest: preview.data?.digest }), {
    inPlace: true,
    onDone: () => onDone(input.to),
  });
  const merges = hasTag(withoutTags(knownTags, [tag]), input.to);
  return (
    <FormDialog
      title={`Rename the tag ${tag}`}
      text="It changes on every tool and in every agent's filter. Published versions stay as they are."
      submit={merges ? "Merge" : "Rename"}
      disabled={!preview.isSuccess || input.to === tag}
      action={rename}
      onSubmit={() => rename.mutate(undefined, { onError: () => preview.refetch() })}
      onClose={onClose}
    >
      <Field label="New name" hint={merges && "That tag exists, so the two become one."}>
        <Input required value={typed} onChange={setTyped} />
      </Field>
      <TagEffects preview={preview} />
    </FormDialog>
  );
}
