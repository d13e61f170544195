import { useState } from "react";
import { toast } from "sonner";
import type { ChatLink } from "@/lib/core/definitions/chat-link";
import { sameJson } from "@/lib/core/json/json";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button, CopyButton } from "../../ui/button";
import { Field, LinesInput, NumberInput } from "../../ui/forms/field";
import { Section } from "../../ui/layout";
import { Callout } from "../../ui/states";
import { Code } from "../../ui/text/code";

type Limit = Exclude<keyof ChatLink, "origins">;

const LIMIT_FIELDS: [Limit, label: string, hint?: string][] = [
  ["messagesPerDay", "Messages per day"],
  ["tokensPerDay", "Tokens per day"],
  ["dollarsPerDay", "Cost per day (USD)"],
  ["messagesPerMinute", "Messages per minute", "From one IP address."],
  ["messageLength", "Characters per message"],
  ["runsAtOnce", "Concurrent runs", "Runs in progress still finish when a limit is reached."],
];

const frameOf = (url: string) =>
  `<iframe src="${url}" title="Chat" style="width: 100%; height: 600px; border: 0"></iframe>`;

export function LinkSettings({ name, url, saved }: { name: string; url: string; saved: ChatLink }) {
  const [edits, setEdits] = useState<Partial<ChatLink>>({});
  const form = { ...saved, ...edits };
  const save = useAction(() => api.chatLinks.save({ name, ...form }), {
    inPlace: true,
    onDone({ settings }) {
      setEdits(settings);
      toast("Saved");
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <Section title="Limits" text="Shared by all visitors. They do not apply to people who are signed in.">
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
          {LIMIT_FIELDS.map(([limit, label, hint]) => (
            <Field key={limit} label={label} hint={hint}>
              <NumberInput
                required
                {...(limit !== "dollarsPerDay" && { step: 1, min: 1 })}
                value={form[limit]}
                onChange={(value) => setEdits({ ...edits, [limit]: value })}
              />
            </Field>
          ))}
        </div>
      </Section>
      <Section
        title="Embedding"
        aside={saved.origins.length > 0 && <CopyButton text={frameOf(url)} label="Copy HTML" />}
      >
        <Field label="Allowed sites" hint="One on each line. Only these sites can embed the chat.">
          <LinesInput
            dir="ltr"
            placeholder="https://www.example.com"
            lines={form.origins}
            onChange={(origins) => setEdits({ ...edits, origins })}
          />
        </Field>
        {saved.origins.length > 0 && <Code text={frameOf(url)} />}
      </Section>
      <div className="flex flex-col gap-3 p-4">
        <Callout>{save.error?.message}</Callout>
        <Button type="submit" look="primary" className="w-fit" busy={save.isPending} disabled={sameJson(form, saved)}>
          Save
        </Button>
      </div>
    </form>
  );
}
