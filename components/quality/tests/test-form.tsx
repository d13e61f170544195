import { useState } from "react";
import type { Expectations, Test } from "@/lib/core/definitions/test";
import { OutputSchemaDialog } from "../../building/agents/output-schema-dialog";
import { ModelPicker } from "../../building/models/model-picker";
import { OptionalTestUser } from "../../building/tools/test-user-fields";
import { useAgentTools, useRealModels } from "../../data/lists";
import { ResultFields } from "../../runs/steps/result-fields";
import { DateTimeControl } from "../../schema/value-controls";
import { Button } from "../../ui/button";
import { Checkbox, Field, LinesInput, NumberInput, TextArea } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";
import { Disclosure, Section } from "../../ui/layout";
import { directionOf } from "../../ui/text/direction";
import { CallPatterns, InputPattern } from "./call-patterns";

/** The conversation that a test continues. */
const History = ({ turns, onClear }: { turns: NonNullable<Test["history"]>; onClear(): void }) => (
  <div className="col-span-full grid grid-cols-[1fr_auto] items-start gap-2">
    <Disclosure label="Conversation history">
      <ol className="flex flex-col gap-2">
        {[...turns.entries()].map(([index, turn]) => (
          <li key={index}>
            <p className="text-xs text-muted">
              {turn.role === "user" ? "User" : "Agent"}
              {"calls" in turn && turn.calls && `, after calling ${turn.calls.map(({ tool }) => tool).join(", ")}`}
            </p>
            <p dir={directionOf(turn.text)} className="whitespace-pre-wrap wrap-anywhere">
              {turn.text}
            </p>
          </li>
        ))}
      </ol>
    </Disclosure>
    <Button small onClick={onClear}>
      Clear history
    </Button>
  </div>
);

type Props = { agent: string; test: Test; edit(patch: Partial<Test>): void };

function AnswerExpectations({ expect, onChange }: { expect: Expectations; onChange(patch: Expectations): void }) {
  const [editingSchema, setEditingSchema] = useState(false);
  const [judge = ""] = useRealModels();
  const { rubric } = expect;
  return (
    <Section title="Expected answer">
      <div className="grid grid-cols-2 gap-3">
        <Field label="Must contain">
          <LinesInput
            placeholder="One text on each line"
            lines={expect.answerHas ?? []}
            onChange={(answerHas) => onChange({ answerHas })}
          />
        </Field>
        <Field label="Must not contain">
          <LinesInput
            placeholder="One text on each line"
            lines={expect.answerLacks ?? []}
            onChange={(answerLacks) => onChange({ answerLacks })}
          />
        </Field>
        <Field label="Step limit">
          <NumberInput
            min={1}
            step={1}
            placeholder="No limit"
            value={expect.maxSteps}
            onChange={(maxSteps) => onChange({ maxSteps })}
          />
        </Field>
        <Field label="Cost limit (USD)">
          <NumberInput placeholder="No limit" value={expect.maxCost} onChange={(maxCost) => onChange({ maxCost })} />
        </Field>
      </div>
      <Button small className="w-fit" onClick={() => setEditingSchema(true)}>
        {expect.outputSchema ? "Edit the output schema" : "Expect JSON with certain fields"}
      </Button>
      {editingSchema && (
        <OutputSchemaDialog
          text="The answer must be JSON that matches this schema."
          form={expect}
          edit={onChange}
          onClose={() => setEditingSchema(false)}
        />
      )}
      <Field
        label="Rubric"
        hint="Optional. A model grades the answer against this text, and the result names that model."
      >
        <TextArea
          placeholder="It is polite, and promises nothing that the results do not show."
          value={rubric?.text}
          onChange={(text) => onChange({ rubric: text ? { model: rubric?.model ?? judge, text } : undefined })}
        />
      </Field>
      {rubric && (
        <Field label="Judged by" className="max-w-64">
          <ModelPicker value={rubric.model} onChange={(model) => onChange({ rubric: { ...rubric, model } })} />
        </Field>
      )}
    </Section>
  );
}

export function TestForm({ agent, test, edit }: Props) {
  const tools = useAgentTools(agent);
  const { expect } = test;
  const expectAlso = (patch: Expectations) => edit({ expect: { ...expect, ...patch } });
  return (
    <>
      <div className="grid gap-3 border-b p-4 sm:grid-cols-[1fr_13rem]">
        <Field label="Message">
          <TextArea value={test.input} onChange={(input) => edit({ input })} />
        </Field>
        <Field label="Simulated date and time" hint="Leave empty to use the real time.">
          <DateTimeControl
            value={test.at?.replace(/:\d\d(\.\d+)?Z$/, ":00Z")}
            onChange={(at) => edit({ at: at ? String(at) : undefined })}
          />
        </Field>
        <div className="col-span-full flex flex-col gap-2">
          <OptionalTestUser label="Run as a test user" user={test.user} onChange={(user) => edit({ user })} />
        </div>
        {test.history && <History turns={test.history} onClear={() => edit({ history: undefined })} />}
      </div>
      <Section title="Expected calls" text="An input that you leave empty may be anything.">
        <CallPatterns
          entries={expect.calls ?? []}
          tools={tools}
          addLabel="Expect another call"
          inputsOf={(call) => call.with}
          create={(tool) => ({ tool })}
          onChange={(calls) => expectAlso({ calls })}
        >
          {(call, set) => (
            <InputPattern tool={call.tool} value={call.with} onChange={(inputs) => set({ ...call, with: inputs })} />
          )}
        </CallPatterns>
        <Checkbox value={expect.inOrder} onChange={(inOrder) => expectAlso({ inOrder })}>
          In this order
        </Checkbox>
        <Field label="Must not call">
          <TagInput
            placeholder="Enter a tool name"
            value={expect.notCalled}
            suggestions={tools.map(({ name }) => name)}
            onChange={(notCalled) => expectAlso({ notCalled })}
          />
        </Field>
      </Section>
      <AnswerExpectations expect={expect} onChange={expectAlso} />
      <Section title="Mocks" text="The results that tool calls return. A call without a mock fails the test.">
        <CallPatterns
          entries={test.mocks}
          tools={tools}
          addLabel="Add a mock"
          inputsOf={(mock) => mock.when}
          create={(tool) => ({ tool, result: { isError: false, content: "" } })}
          onChange={(mocks) => edit({ mocks })}
        >
          {(mock, set) => (
            <>
              <InputPattern tool={mock.tool} value={mock.when} onChange={(when) => set({ ...mock, when })} />
              <ResultFields value={mock.result} onChange={(result) => set({ ...mock, result })} />
            </>
          )}
        </CallPatterns>
        <Checkbox value={test.liveReads} onChange={(liveReads) => edit({ liveReads })}>
          Call read-only tools that have no mock. Tools that change something are never called.
        </Checkbox>
      </Section>
    </>
  );
}
