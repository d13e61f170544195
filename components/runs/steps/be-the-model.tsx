import { useMutation, useQuery } from "@tanstack/react-query";
import { Drama } from "lucide-react";
import { useState } from "react";
import type { JsonObject } from "@/lib/core/json/json";
import { BUILT_IN } from "@/lib/core/tools/tool-rules";
import { api, queries } from "../../data/api";
import { SchemaForm } from "../../schema/schema-form";
import { Button } from "../../ui/button";
import { Field } from "../../ui/forms/field";
import { Picker } from "../../ui/forms/picker";
import { Disclosure } from "../../ui/layout";
import { Callout, Loaded } from "../../ui/states";
import { Code } from "../../ui/text/code";
import { ValueView } from "../../ui/text/json-view";

const FINISH = {
  name: BUILT_IN.finish,
  description: "Gives the user your final answer.",
  schema: { type: "object", properties: { answer: { type: "string" } }, required: ["answer"] },
};

function WholeRequest({ id, step }: { id: string; step: number }) {
  const request = useQuery(queries.runs.request.queryOptions({ input: { id, step } }));
  return <Loaded query={request}>{(body) => <ValueView value={body} />}</Loaded>;
}

/** The form in which a person writes step number `step`, counted from 0, in the model's place. */
export function BeTheModel({ id, step }: { id: string; step: number }) {
  const brief = useQuery(queries.runs.brief.queryOptions({ input: { id }, staleTime: Infinity })).data;
  const [name, setName] = useState<string>();
  const [body, setBody] = useState<JsonObject>({});
  const commands = [...(brief?.tools ?? []), FINISH];
  const command = commands.find((candidate) => candidate.name === name);
  const reply = useMutation({
    mutationFn: (chosen: string) => api.runs.reply({ id, step, command: { name: chosen, body } }),
  });
  return (
    <form
      aria-label="Be the model"
      className="rounded-lg border border-accent/40"
      onSubmit={(event) => {
        event.preventDefault();
        if (name) reply.mutate(name);
      }}
    >
      <p className="flex items-center gap-2 rounded-t-lg bg-accent-soft px-3 py-2 font-semibold text-accent">
        <Drama /> You are the model. What next?
      </p>
      <div className="flex flex-col gap-3 p-3">
        <Disclosure label="Read the prompt">
          <Code text={brief?.system ?? ""} />
          <Disclosure label="Full request">
            <WholeRequest id={id} step={step} />
          </Disclosure>
        </Disclosure>
        <Field label="Command" hint={command?.description}>
          <Picker
            value={name}
            options={commands.map((each) => ({ name: each.name, detail: each.description }))}
            placeholder="Choose a command"
            onChange={(chosen) => {
              setName(chosen);
              setBody({});
            }}
          />
        </Field>
        {command && <SchemaForm key={name} schema={command.schema} value={body} onChange={setBody} />}
        <Callout>{reply.error?.message}</Callout>
        <Button type="submit" look="primary" className="w-fit" disabled={!command} busy={reply.isPending}>
          Send the command
        </Button>
      </div>
    </form>
  );
}
