import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { DEFAULT_BASE_PROMPT, PLACEHOLDERS } from "@/lib/core/definitions/base-prompt";
import { count } from "@/lib/core/text/words";
import { queries } from "../../data/api";
import { Button, CopyButton } from "../../ui/button";
import { browserTimeZone } from "../../ui/format";
import { Field, TextArea } from "../../ui/forms/field";
import { Disclosure, Section } from "../../ui/layout";
import { Callout, Loaded } from "../../ui/states";
import { Code } from "../../ui/text/code";
import { ValueView } from "../../ui/text/json-view";
import type { AgentEditProps } from "./agent-form";

const LISTED = 100;

function BasePrompt({ form, edit }: AgentEditProps) {
  const reset = form.basePrompt !== undefined && (
    <Button small look="quiet" className="-my-1.5" onClick={() => edit({ basePrompt: undefined })}>
      Reset to default
    </Button>
  );
  return (
    <div className="border-b px-4 py-2.5">
      <Disclosure label="Edit the base prompt" open={form.basePrompt !== undefined}>
        <Field label="Base prompt" aside={reset}>
          <TextArea
            className="font-mono text-xs"
            value={form.basePrompt ?? DEFAULT_BASE_PROMPT}
            onChange={(text) => edit({ basePrompt: text === DEFAULT_BASE_PROMPT ? undefined : text })}
          />
        </Field>
        <dl className="mb-1.5 grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 text-xs">
          {Object.entries(PLACEHOLDERS).map(([placeholder, meaning]) => (
            <div key={placeholder} className="contents">
              <dt className="font-mono">{`{{${placeholder}}}`}</dt>
              <dd className="text-muted">{meaning}</dd>
            </div>
          ))}
        </dl>
      </Disclosure>
    </div>
  );
}

export function PromptTab({ name, form, edit }: AgentEditProps & { name: string }) {
  const prompt = useQuery(
    queries.agents.prompt.queryOptions({
      input: { name, timeZone: browserTimeZone() },
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <>
      <BasePrompt form={form} edit={edit} />
      <Loaded query={prompt}>
        {({ system, tools, tokens, searchesTools, request }) => (
          <>
            <Section title="Tokens" text={`${tokens.toLocaleString("en")} before the first message`}>
              <Callout tone="info">
                {searchesTools &&
                  "The tool definitions are too many or too long to send, so the model gets an overview and a search tool. A definition is sent only after the model finds it."}
              </Callout>
              <div className="empty:hidden">
                {tools
                  .toSorted((a, b) => b.tokens - a.tokens)
                  .slice(0, LISTED)
                  .map((tool) => (
                    <div key={tool.name} className="relative">
                      <Disclosure
                        label={<bdi className="truncate pe-20 font-mono font-normal text-ink">{tool.name}</bdi>}
                      >
                        <Code typescript text={tool.definition} className="mb-2" />
                      </Disclosure>
                      <span className="absolute top-1 right-0 text-xs text-muted">{count(tool.tokens, "token")}</span>
                    </div>
                  ))}
                {tools.length > LISTED && (
                  <p className="pt-1 text-xs text-muted">and {tools.length - LISTED} smaller ones</p>
                )}
              </div>
            </Section>
            <Section title="System prompt" aside={<CopyButton text={system} />}>
              <Code text={system} />
              <Disclosure label="Full first request">
                <ValueView value={request} />
              </Disclosure>
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}
