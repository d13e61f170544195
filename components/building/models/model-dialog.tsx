import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Model, PriceListEntry } from "@/lib/core/definitions/model";
import { PROVIDER_IDS, PROVIDERS, type ProviderId } from "@/lib/core/definitions/providers";
import { api, queries, type StoredModel } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, Input, Select } from "../../ui/forms/field";
import { Disclosure } from "../../ui/layout";
import { Callout } from "../../ui/states";
import type { EditorProps } from "../definitions/definition-list";
import { SecretField } from "../definitions/secret-field";
import { ModelIdField } from "./model-id-field";
import { PriceFields, type Prices } from "./price-fields";
import { TuningFields } from "./tuning-fields";

/** Looks up the typed model in the server's price list. No provider is contacted. */
function useListed({ baseUrl, model }: Model): PriceListEntry {
  const enabled = URL.canParse(baseUrl) && model.trim() !== "";
  return useQuery(queries.models.listed.queryOptions({ input: { baseUrl, model }, enabled })).data ?? {};
}

const settingsOf = ({
  id,
  name,
  revision,
  updatedAt,
  hasSecret,
  shared,
  listed,
  prices,
  ...model
}: StoredModel): Model => model;

/** A key that was typed for one provider must not be sent to the next. */
const presetOf = (provider: ProviderId): Model => ({
  provider,
  baseUrl: PROVIDERS[provider].baseUrl,
  model: "",
  format: undefined,
  apiKey: undefined,
});

/** Test results apply only to the model that was tested. */
const UNTESTED = { enforcesSchemas: undefined, reasoningSummaries: undefined };

export function ModelDialog({
  stored,
  provider = "openai",
  onSaved,
  onClose,
}: EditorProps<StoredModel> & { provider?: ProviderId }) {
  const [model, setModel] = useState<Model>(stored ? settingsOf(stored) : presetOf(provider));
  const [prices, setPrices] = useState<Prices>(stored?.prices ?? {});
  const [name, setName] = useState(stored?.name ?? "");
  const edit = (patch: Partial<Model>) => {
    const isAnother = ["provider", "baseUrl", "model", "format"].some((key) => key in patch);
    setModel({ ...model, ...(isAnother && UNTESTED), ...patch });
  };
  const listed = useListed(model);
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
  const test = useMutation({
    async mutationFn(draft: Model) {
      const result = await api.models.test({ ...draft, savedAs: stored?.name });
      const { enforcesSchemas = draft.enforcesSchemas, reasoningSummaries = draft.reasoningSummaries } = result;
      return { ...result, model: { ...draft, enforcesSchemas, reasoningSummaries } };
    },
    onSuccess: (result, draft) => setModel((current) => (current === draft ? result.model : current)),
  });
  // A test result is hidden once the settings are edited.
  const result = test.error
    ? { ok: false, callsTools: false, message: test.error.message, model: test.variables }
    : test.data;
  const tested = result?.model === model ? result : undefined;
  return (
    <FormDialog
      title={stored?.name ?? "New model"}
      submit="Save model"
      action={save}
      aside={
        <Button busy={test.isPending} disabled={!model.baseUrl || !model.model} onClick={() => test.mutate(model)}>
          Test
        </Button>
      }
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Provider" hint={PROVIDERS[model.provider].hint}>
        <Select
          value={model.provider}
          options={PROVIDER_IDS.map((id) => [id, PROVIDERS[id].label])}
          onChange={(provider) => edit(presetOf(provider))}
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
      <ModelIdField
        key={`${model.provider} ${model.baseUrl} ${model.apiKey}`}
        model={model}
        savedAs={stored?.name}
        onChange={(id) => edit({ model: id })}
      />
      {!stored && (
        <Field label="Name in Reins">
          <Input placeholder={model.model || "Same as the model id"} value={name} onChange={setName} />
        </Field>
      )}
      <Disclosure label="Prices and tuning" open={priced}>
        <PriceFields prices={prices} listed={listed.prices} required={priced} onChange={setPrices} />
        <TuningFields model={model} listed={listed} onChange={edit} />
      </Disclosure>
      {tested && (
        <Callout tone={!tested.ok ? "failed" : tested.callsTools ? "info" : "waiting"}>{tested.message}</Callout>
      )}
    </FormDialog>
  );
}
