import { useMutation } from "@tanstack/react-query";
import { List } from "lucide-react";
import { useId } from "react";
import type { Model } from "@/lib/core/definitions/model";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { Button } from "../../ui/button";
import { Field, Input } from "../../ui/forms/field";
import { Callout } from "../../ui/states";

type Props = { model: Model; savedAs?: string; onChange(id: string): void };

/** The list is fetched only when asked for, so that a key never goes to an address that is half typed. */
export function ModelIdField({ model: { provider, format, baseUrl, apiKey, model }, savedAs, onChange }: Props) {
  const listId = useId();
  const list = useMutation({ mutationFn: () => api.models.available({ provider, format, baseUrl, apiKey, savedAs }) });
  const ids = list.data?.items;
  return (
    <>
      <Field
        label="Model id"
        hint={
          ids
            ? `The provider offers ${count(ids.length, "model")}. Click the field or type to choose.`
            : "As the provider names it."
        }
      >
        <div className="flex gap-2">
          <Input required list={listId} value={model} onChange={onChange} />
          <Button
            icon={List}
            busy={list.isPending}
            disabled={!baseUrl}
            onClick={() =>
              list.mutate(undefined, { onSuccess: ({ items: [only, other] }) => only && !other && onChange(only) })
            }
          >
            List models
          </Button>
        </div>
        <datalist id={listId}>
          {ids?.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
      </Field>
      <Callout>{list.error?.message}</Callout>
    </>
  );
}
