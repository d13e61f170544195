import { useQuery } from "@tanstack/react-query";
import { Plus, Send } from "lucide-react";
import { useState } from "react";
import { count } from "@/lib/core/text/words";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";
import { useCan } from "../data/use-role";
import { Button } from "../ui/button";
import { FormDialog, SecretDialog } from "../ui/dialog";
import { formatTime } from "../ui/format";
import { Field, Input } from "../ui/forms/field";
import { Section } from "../ui/layout";
import { Callout, Loaded } from "../ui/states";

function AddressDialog({ onClose }: { onClose(): void }) {
  const [url, setUrl] = useState("");
  const save = useAction(() => api.approvals.setWebhook({ url: url.trim() }), { inPlace: true });
  if (save.data) {
    return (
      <SecretDialog
        title="Signing secret"
        text="Use this secret to verify each message in your own receiver. Slack does not need it. It is not shown again."
        secret={save.data.secret}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="Send approval requests to a webhook"
      submit="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Webhook address" hint="It is encrypted, and only its host is shown again.">
        <Input required type="url" placeholder="https://hooks.slack.com/services/…" value={url} onChange={setUrl} />
      </Field>
    </FormDialog>
  );
}

export function WebhookSection() {
  const enabled = useCan("admin");
  const webhook = useQuery(queries.approvals.webhook.queryOptions({ enabled }));
  const [dialog, setDialog] = useState<"address" | "stop">();
  const close = () => setDialog(undefined);
  const test = useAction(() => api.approvals.testWebhook());
  const stop = useAction(() => api.approvals.removeWebhook(), { inPlace: true, onDone: close });
  if (!enabled) return null;
  return (
    <Section title="Approval webhook">
      <p className="text-muted">
        Posts a message to Slack, or to any webhook, when an agent waits for a decision. The message links to the
        approval request, and contains none of the call's inputs.
      </p>
      <Loaded query={webhook}>
        {({ origin, last, retrying }) =>
          origin ? (
            <>
              <p className="wrap-anywhere">
                <code className="me-3 font-mono text-xs">{origin}/…</code>{" "}
                {last && !last.problem && <span className="text-xs text-good">Delivered {formatTime(last.at)}</span>}
              </p>
              <Callout>{last?.problem && `Not delivered on ${formatTime(last.at)}. ${last.problem}`}</Callout>
              <Callout tone="waiting">{retrying > 0 && `${count(retrying, "message")} will be sent again.`}</Callout>
              <div className="flex flex-wrap gap-2">
                <Button icon={Send} busy={test.isPending} onClick={() => test.mutate()}>
                  Send a test
                </Button>
                <Button onClick={() => setDialog("address")}>Change the address</Button>
                <Button look="quiet" onClick={() => setDialog("stop")}>
                  Remove the webhook
                </Button>
              </div>
            </>
          ) : (
            <Button icon={Plus} className="w-fit" onClick={() => setDialog("address")}>
              Add a webhook
            </Button>
          )
        }
      </Loaded>
      {dialog === "address" && <AddressDialog onClose={close} />}
      {dialog === "stop" && (
        <FormDialog
          danger
          title="Remove the approval webhook?"
          text="The address and the signing secret are deleted. Approval requests still appear in the inbox."
          submit="Remove the webhook"
          action={stop}
          onSubmit={stop.mutate}
          onClose={close}
        />
      )}
    </Section>
  );
}
