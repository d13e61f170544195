import { useState } from "react";
import type { Model } from "@/lib/core/definitions/model";
import { PROVIDER_IDS, PROVIDERS } from "@/lib/core/providers";
import { api, type StoredModel } from "../data/api";
import { useAction } from "../data/use-action";
import type { EditorProps } from "../definitions/definition-list";
import { SecretField } from "../definitions/secret-field";
import { FormDialog } from "../ui/dialog";
import { Field, Input, NumberInput, Select } from "../ui/field";
import { Disclosure } from "../ui/layout";

type Prices = Partial<NonNullable<Model["prices"]>>;

const PRICES = {
  input: "Input price",
  cachedInput: "Cached input price",
  cacheWrite: "Cache write price",
  output: "Output price",
} as const;

export function ModelDialog({ stored, onSaved, onClose }: EditorProps<StoredModel>) {
  const [model, setModel] = useState<Model>(
    stored ?? { provider: "openai", baseUrl: PROVIDERS.openai.baseUrl, model: "" },
  );
  const [prices, setPrices] = useState<Prices>(stored?.prices ?? {});
  const [name, setName] = useState(stored?.name ?? "");
  const edit = (patch: Partial<Model>) => setModel({ ...model, ...patch });
  const priced = Object.values(prices).some((price) => price !== undefined);
  const save = useAction(
    () =>
      api.models.save({
        ...model,
        prices: priced ? (prices as Model["prices"]) : undefined,
        name: name.trim() || model.model.trim().replaceAll("/", " "),
        revision: stored?.revision ?? 0,
      }),
    {
      inPlace: true,
      onDone(saved) {
        onSaved?.(saved.name);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title={stored?.name ?? "New model"}
      submit="Save model"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Provider">
        <Select
          value={model.provider}
          options={PROVIDER_IDS.map((id) => [id, PROVIDERS[id].label])}
          onChange={(provider) => edit({ provider, baseUrl: PROVIDERS[provider].baseUrl })}
        />
      </Field>
      <Field label="Address">
        <Input
          type="url"
          required
          placeholder="http://localhost:8080/v1"
          value={model.baseUrl}
          onChange={(baseUrl) => edit({ baseUrl })}
        />
      </Field>
      <SecretField
        label="API key"
        value={model.apiKey}
        baseUrl={model.baseUrl}
        stored={stored}
        required={PROVIDERS[model.provider].needsKey}
        onChange={(apiKey) => edit({ apiKey })}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Model id" hint="As the provider names it.">
          <Input required value={model.model} onChange={(id) => edit({ model: id })} />
        </Field>
        {!stored && (
          <Field label="Name in Reins">
            <Input placeholder={model.model || "The same"} value={name} onChange={setName} />
          </Field>
        )}
      </div>
      <Disclosure label="Prices and tuning" open={priced}>
        <div className="grid grid-cols-3 gap-3">
          {(Object.keys(PRICES) as (keyof Prices)[]).map((key) => (
            <Field key={key} label={PRICES[key]} hint="$ per million tokens">
              <NumberInput
                required={priced && key !== "cachedInput"}
                value={prices[key]}
                onChange={(price) => setPrices({ ...prices, [key]: price })}
              />
            </Field>
          ))}
          <Field label="Temperature">
            <NumberInput value={model.temperature} onChange={(temperature) => edit({ temperature })} />
          </Field>
          <Field label="Output tokens">
            <NumberInput value={model.maxOutputTokens} onChange={(maxOutputTokens) => edit({ maxOutputTokens })} />
          </Field>
          <Field label="Context window">
            <NumberInput value={model.contextWindow} onChange={(contextWindow) => edit({ contextWindow })} />
          </Field>
        </div>
      </Disclosure>
    </FormDialog>
  );
}
