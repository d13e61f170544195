import { useState } from "react";
import { toast } from "sonner";
import type { ChatLink } from "@/lib/core/definitions/chat-link";
import { sameJson } from "@/lib/core/json/json";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button, CopyButton } from "../../ui/button";
import { Checkbox, Field, LinesInput, NumberInput } from "../../ui/forms/field";
import { Section } from "../../ui/layout";
import { Callout } from "../../ui/states";
import { Code } from "../../ui/text/code";
import { SnippetTabs } from "../endpoints/snippet-tabs";
import { frameSnippet, SIGNING_SNIPPETS, signedFrameSnippet } from "./embed-snippets";
import { SigningSecret } from "./signing-secret";

type Limit = Exclude<keyof ChatLink, "origins" | "signInRequired">;

const LIMIT_FIELDS: [Limit, label: string, hint?: string][] = [
  ["messagesPerDay", "Messages per day"],
  ["tokensPerDay", "Tokens per day"],
  ["dollarsPerDay", "Cost per day (USD)"],
  ["messagesPerMinute", "Messages per minute", "From one IP address."],
  ["messageLength", "Characters per message"],
  ["runsAtOnce", "Concurrent runs", "Runs in progress still finish when a limit is reached."],
];

type Props = { name: string; url: string; saved: ChatLink; hasSigningSecret: boolean };

export function LinkSettings({ name, url, saved, hasSigningSecret }: Props) {
  const html = hasSigningSecret ? signedFrameSnippet(url) : frameSnippet(url);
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
      <Section title="Limits" text="Shared by all visitors. They do not apply to people who sign in to Reins.">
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
      <Section title="Signed-in customers" text="Your site tells the chat who is signed in, in a token that it signs.">
        <p className="text-muted">
          Tools can then be bound to the customer, and conversations follow them across devices and end when they sign
          out.
        </p>
        <SigningSecret name={name} exists={hasSigningSecret} />
        {(hasSigningSecret || saved.signInRequired) && (
          <Checkbox value={form.signInRequired} onChange={(signInRequired) => setEdits({ ...edits, signInRequired })}>
            Only signed-in customers can chat
          </Checkbox>
        )}
        <Callout tone="waiting">
          {saved.signInRequired && !hasSigningSecret && "Nobody can chat until there is a signing secret."}
        </Callout>
        {hasSigningSecret && (
          <>
            <p className="text-muted">
              On your server, answer <code className="font-mono text-xs">GET /chat-token</code> with this token as plain
              text, or with 401 if nobody is signed in. Then list your site below, and embed the chat.
            </p>
            <SnippetTabs label="Language" snippets={SIGNING_SNIPPETS} />
          </>
        )}
      </Section>
      <Section title="Embedding" aside={saved.origins.length > 0 && <CopyButton text={html} label="Copy HTML" />}>
        <Field label="Allowed sites" hint="One on each line. Only these sites can embed the chat.">
          <LinesInput
            dir="ltr"
            placeholder="https://www.example.com"
            lines={form.origins}
            onChange={(origins) => setEdits({ ...edits, origins })}
          />
        </Field>
        {saved.origins.length > 0 && <Code text={html} />}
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
