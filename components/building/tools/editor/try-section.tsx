import { useMutation } from "@tanstack/react-query";
import { ListChecks, Play } from "lucide-react";
import { useState } from "react";
import { type JsonObject, tryParseJson } from "@/lib/core/json/json";
import { confirmTextOf } from "@/lib/core/run/approvals";
import { effectOf, openSchemaOf, propertiesOf } from "@/lib/core/tools/tool-rules";
import { api } from "../../../data/api";
import { ExchangeView } from "../../../runs/steps/exchange-view";
import { ResultView } from "../../../runs/steps/result-view";
import { SchemaForm } from "../../../schema/schema-form";
import { readSchemaText } from "../../../schema/schema-text";
import { Button } from "../../../ui/button";
import { FormDialog } from "../../../ui/dialog";
import { Section } from "../../../ui/layout";
import { Callout } from "../../../ui/states";
import { ValueView } from "../../../ui/text/json-view";
import { CallerFields, type CallerValues } from "../caller-fields";
import { type ToolEditProps, toolOf } from "../tool-form";
import { TrimDialog } from "./trim-dialog";

export function TrySection({ name, form, edit }: ToolEditProps & { name: string }) {
  const [typed, setTyped] = useState<JsonObject>({});
  const [caller, setCaller] = useState<CallerValues>({});
  const [dialog, setDialog] = useState<"confirm" | "trim">();
  const close = () => setDialog(undefined);

  const { schema: inputSchema = {} } = readSchemaText(form.schemaText);
  const tool = { ...form, name, inputSchema };
  const schema = openSchemaOf(tool);
  // A value typed for an input that has since been renamed or removed is left out.
  const body = Object.fromEntries(
    Object.entries(typed).filter(([input]) => !schema.properties || Object.hasOwn(propertiesOf(schema), input)),
  );
  const trial = useMutation({ mutationFn: async () => api.tools.try({ name, draft: toolOf(form), body, ...caller }) });
  const asks = effectOf(tool) !== "read" || confirmTextOf(tool) !== undefined;

  const { data } = trial;
  const response = data && !data.isError ? (data.exchange?.response?.body ?? data.content) : "";
  const parsed = tryParseJson(response);
  return (
    <Section title="Try it" text="Runs your edits, saved or not.">
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          if (asks) setDialog("confirm");
          else trial.mutate();
        }}
      >
        <SchemaForm schema={schema} value={body} onChange={setTyped} />
        <CallerFields bindings={Object.values(form.bindings ?? {})} values={caller} onChange={setCaller} />
        <Button type="submit" icon={Play} busy={trial.isPending} className="w-fit">
          Try it
        </Button>
      </form>
      <Callout>{trial.error?.message}</Callout>
      {data && <ResultView result={data} ms={data.ms} />}
      {typeof parsed === "object" && parsed && (
        <Button small icon={ListChecks} className="w-fit" onClick={() => setDialog("trim")}>
          Choose fields to keep
        </Button>
      )}
      {data?.exchange && <ExchangeView exchange={data.exchange} />}
      {dialog === "confirm" && (
        <FormDialog
          title={confirmTextOf(tool) ?? `Run ${name}?`}
          text="This is a real call, and it may change something."
          submit="Run it"
          onSubmit={() => {
            close();
            trial.mutate();
          }}
          onClose={close}
        >
          <ValueView value={body} />
        </FormDialog>
      )}
      {dialog === "trim" && parsed && (
        <TrimDialog response={response} trim={form.trim} onTrim={(trim) => edit({ trim })} onClose={close} />
      )}
    </Section>
  );
}
