"use client";

import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { stringifyJson } from "@/lib/core/json/json";
import { api, queries, type StoredTool } from "../../../data/api";
import { pathTo } from "../../../data/paths";
import { refresh } from "../../../data/refresh";
import { useAction } from "../../../data/use-action";
import { useDebounced } from "../../../data/use-debounced";
import { useDraft } from "../../../data/use-draft";
import { FromExample, SchemaEditor } from "../../../schema/schema-editor";
import { schemaToText } from "../../../schema/schema-text";
import { Button } from "../../../ui/button";
import { PageHeader, Section } from "../../../ui/layout";
import { useRouter } from "../../../ui/navigation";
import { Callout, Loaded } from "../../../ui/states";
import { Code } from "../../../ui/text/code";
import { DefinitionMenu } from "../../definitions/definition-menu";
import { DraftStatus } from "../../definitions/draft-status";
import { type Finding, Findings } from "../../definitions/findings";
import { ActionSection } from "../actions/action-section";
import { withSchemaText } from "../input-edits";
import { revisionOf, toolOf, toolToSave } from "../tool-form";
import { PurposeSection } from "./purpose-section";
import { ResultSection } from "./result-section";
import { SafetySection } from "./safety-section";
import { TrySection } from "./try-section";
import { UnlistedBindings } from "./unlisted-bindings";

function useSaveShortcut(save: () => void) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "s" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      // A tag that is being typed is added when its field loses focus.
      const focused = event.target as HTMLElement;
      focused.blur();
      focused.focus();
      save();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [save]);
}

function ToolEditor({ stored }: { stored: StoredTool }) {
  const { name } = stored;
  const router = useRouter();
  const client = useQueryClient();
  const draft = useDraft({
    key: `draft/${stored.id}`,
    stored: useMemo(() => revisionOf(stored), [stored]),
    fetch: () => api.tools.get({ name }).then(revisionOf),
    put: async (form, revision) =>
      api.tools.save({ name, revision, ...toolToSave(form, stored) }).finally(() => void refresh(client)),
  });
  const { form, edit } = draft;
  useSaveShortcut(draft.save);

  const settled = useDebounced(form);
  const preview = useQuery({
    queryKey: ["preview", name, stringifyJson(settled)],
    queryFn: () => api.previews.tool({ tool: { name, ...toolOf(settled) }, savedAs: name }),
    placeholderData: keepPreviousData,
  });

  const moveTo = (to: string | undefined) => router.replace(to ? pathTo.tool(to) : "/tools");
  const rename = useAction(
    async (to: string) => (await draft.save()) && api.tools.rename({ name, to }).then(() => moveTo(to)),
  );
  function fix({ fix }: Finding) {
    const { name: to, inputSchema, ...fields } = fix?.tool ?? {};
    edit({ ...fields, ...(inputSchema && { schemaText: schemaToText(inputSchema) }) });
    if (to) rename.mutate(to);
  }

  const findings = preview.data?.findings;
  return (
    <>
      <PageHeader parent={{ label: "Tools", href: "/tools" }} title={name}>
        <span role="status" className="me-1 text-xs text-muted">
          {draft.dirty ? "Unsaved edits" : "Saved"}
        </span>
        {draft.dirty && <Button onClick={draft.discard}>Discard</Button>}
        <Button look="primary" disabled={!draft.dirty} busy={draft.saving} onClick={draft.save}>
          Save
        </Button>
        <DefinitionMenu
          kind="tool"
          name={name}
          prepare={draft.save}
          onMoved={(to) => {
            if (!to) draft.discard();
            moveTo(to);
          }}
        />
      </PageHeader>
      <DraftStatus draft={draft} />
      <div className="min-h-0 flex-1 overflow-y-auto lg:grid lg:grid-cols-[minmax(0,1fr)_minmax(20rem,28%)] lg:overflow-hidden">
        <div className="relative lg:overflow-y-auto">
          <PurposeSection name={name} form={form} edit={edit} />
          <Section
            title="Inputs"
            text="What the model fills in. Edit the fields or the JSON."
            aside={<FromExample onChange={(schemaText) => edit({ schemaText })} />}
          >
            <UnlistedBindings form={form} edit={edit} />
            <SchemaEditor
              label="Input schema"
              text={form.schemaText}
              reserved={Object.keys(form.bindings ?? {})}
              onChange={(schemaText, move) => edit(withSchemaText(form, schemaText, move))}
            />
          </Section>
          <ActionSection form={form} edit={edit} />
          <SafetySection name={name} form={form} edit={edit} />
          <ResultSection form={form} edit={edit} />
        </div>
        <div className="relative max-lg:border-t lg:overflow-y-auto lg:border-s">
          <Section title="What the model sees">
            <Callout>{preview.error?.message ?? preview.data?.problem}</Callout>
            {preview.data?.definition && <Code typescript text={preview.data.definition} />}
          </Section>
          {findings && (
            <Section title="Coach" text={findings.length === 0 ? "Nothing to improve." : undefined}>
              {findings.length > 0 && (
                <Findings findings={findings} stale={settled !== form || preview.isPlaceholderData} onFix={fix} />
              )}
            </Section>
          )}
          <TrySection name={name} form={form} edit={edit} />
        </div>
      </div>
    </>
  );
}

export function ToolPage({ name }: { name: string }) {
  const tool = useQuery(queries.tools.get.queryOptions({ input: { name }, gcTime: 0 }));
  return <Loaded query={tool}>{(stored) => <ToolEditor stored={stored} />}</Loaded>;
}
