import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Call, RunState } from "@/lib/core/run/run-state";
import { pickedCallOf } from "@/lib/core/run/staging";
import { count } from "@/lib/core/text/words";
import { ModelPicker } from "../../building/models/model-picker";
import { useDescriptionEdits } from "../../building/tools/description-edits";
import { api, queries } from "../../data/api";
import { useAgentTools } from "../../data/lists";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, Field, TextArea } from "../../ui/forms/field";
import { Picker } from "../../ui/forms/picker";
import { Disclosure } from "../../ui/layout";
import { useRouter } from "../../ui/navigation";
import { ResultFields } from "../steps/result-fields";

/** With a `call`, the fork keeps that call's step and goes on with an edited result. Otherwise it does the step again. */
export type ForkPoint = { position: number; call?: Call };

export function ForkDialog({
  id,
  state,
  point: { position, call },
  onClose,
}: {
  id: string;
  state: RunState;
  point: ForkPoint;
  onClose(): void;
}) {
  const router = useRouter();
  // The agent may have been renamed since the log was written.
  const agent = useQuery(queries.runs.get.queryOptions({ input: { id } })).data?.agent ?? state.started.agent;
  const keep = call ? position : Math.max(0, position - 1);
  const [result, setResult] = useState(call?.result ?? { isError: false, content: "" });
  const [input, setInput] = useState(state.started.input);
  const [model, setModel] = useState<string>();
  const [draft, setDraft] = useState(!call);
  const [tool, setTool] = useState(pickedCallOf(state.steps[position - 1])?.command.name);
  const tools = useAgentTools(agent);
  const descriptions = useDescriptionEdits(tool ? [tool] : []);
  const saves = draft && descriptions.changed;

  const fork = useAction(
    async () => {
      const request = { id, keep, input, model, draft, result: call && { callId: call.id, ...result } };
      if (saves) {
        await api.runs.previewFork(request);
        await descriptions.save();
      }
      return api.runs.fork(request);
    },
    { inPlace: true, onDone: (run) => router.push(pathTo.run(run.id)) },
  );
  const kept =
    keep === 0
      ? "It starts from the message."
      : `It keeps the first ${keep === 1 ? "step" : count(keep, "step")} without calling anything again.`;
  return (
    <FormDialog
      title={call ? `Fork with another result of ${call.command.name}` : `Fork from step ${keep + 1}`}
      text={`${kept} This run stays as it is, and in the fork every change asks first.${state.started.faults ? " Rehearsed tools stay rehearsed." : ""}`}
      submit={saves ? "Save and fork" : "Fork"}
      action={fork}
      onSubmit={fork.mutate}
      onClose={onClose}
    >
      {call && <ResultFields rows={5} value={result} onChange={setResult} />}
      <Checkbox value={draft} onChange={setDraft}>
        Use the agent's current draft
      </Checkbox>
      {draft && (
        <div className="flex flex-col gap-3 border-s-2 ps-3">
          <Field label="Change a tool's description first">
            <Picker value={tool} options={tools.slice(0, 1000)} placeholder="Choose a tool" onChange={setTool} />
          </Field>
          {descriptions.fields}
        </div>
      )}
      <Disclosure label="Change the message or model" open={position === 0}>
        <Field label="Message">
          <TextArea value={input} onChange={setInput} />
        </Field>
        <Field label="Model" hint="Leave empty to use the agent's model.">
          <ModelPicker value={model} onChange={setModel} />
        </Field>
      </Disclosure>
    </FormDialog>
  );
}
