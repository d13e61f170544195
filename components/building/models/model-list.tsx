"use client";

import { Cpu } from "lucide-react";
import { contextWindowOf } from "@/lib/core/definitions/model-features";
import { PROVIDERS } from "@/lib/core/definitions/providers";
import type { StoredModel } from "../../data/api";
import { useModels } from "../../data/lists";
import { Button } from "../../ui/button";
import type { Column } from "../../ui/table";
import { DefinitionList } from "../definitions/definition-list";
import { ModelDialog } from "./model-dialog";
import { useAddOpenAi } from "./use-add-openai";

const COLUMNS: Column<StoredModel>[] = [
  { title: "Provider", className: "max-sm:hidden", cell: ({ provider }) => PROVIDERS[provider].label },
  { title: "Model id", cell: ({ model }) => <code className="font-mono text-xs">{model}</code> },
  { title: "Address", className: "text-muted max-lg:hidden", cell: ({ baseUrl }) => baseUrl },
  {
    title: "Per million tokens",
    className: "w-44 text-muted max-md:hidden",
    cell: ({ listed, prices = listed.prices }) =>
      prices ? `$${prices.input} in, $${prices.output} out` : "Price unknown",
  },
  {
    title: "Context window",
    className: "w-32 text-muted max-md:hidden",
    cell: (model) => contextWindowOf(model, model.listed)?.toLocaleString("en") ?? "Unknown",
  },
];

export function ModelList() {
  const addOpenAi = useAddOpenAi();
  return (
    <DefinitionList
      kind="model"
      title="Models"
      icon={Cpu}
      purpose="The language models that agents use."
      query={useModels()}
      columns={COLUMNS}
      editor={ModelDialog}
      actions={addOpenAi && <Button onClick={addOpenAi.onSelect}>{addOpenAi.label}</Button>}
    />
  );
}
