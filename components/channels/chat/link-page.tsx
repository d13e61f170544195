"use client";

import { useQuery } from "@tanstack/react-query";
import { Globe, MessageSquare } from "lucide-react";
import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { AgentHeader } from "../../building/agents/agent-header";
import { AudienceSection } from "../../building/agents/audience-section";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { Button, buttonClass, CopyButton } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Callout, Loaded } from "../../ui/states";
import { NotPublished } from "../not-published";
import { LinkSettings } from "./link-settings";
import { SpentToday } from "./spent-today";

const REFRESH_MS = 10_000;
const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const ENDINGS = {
  replace: {
    label: "Replace",
    title: "Replace the link?",
    consequence: "The new one keeps the same settings and signing secret.",
  },
  revoke: {
    label: "Turn off",
    title: "Turn the link off?",
    consequence: "Its settings and signing secret are deleted.",
  },
};

function EndLink({ name, how }: { name: string; how: keyof typeof ENDINGS }) {
  const [asking, setAsking] = useState(false);
  const end = useAction(() => api.chatLinks[how]({ name }), { inPlace: true, onDone: () => setAsking(false) });
  const { label, title, consequence } = ENDINGS[how];
  return (
    <>
      <Button small onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <FormDialog
          danger
          title={title}
          text={`This address stops working permanently, also where it is embedded, and anonymous visitors lose access to their conversations. ${consequence}`}
          submit={label}
          action={end}
          onSubmit={end.mutate}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function LinkOff({ name }: { name: string }) {
  const turnOn = useAction(() => api.chatLinks.save({ name }));
  return (
    <Section title="Public link" text="Off. Only people who are signed in can chat.">
      <p className="text-muted">
        With a link, anyone who has it can chat with the published version, within daily limits, and you can embed the
        chat in your own site. Visitors never see thoughts, prompts or tool results, but can ask the agent for whatever
        its tools can read.
      </p>
      <Button look="primary" icon={Globe} className="w-fit" busy={turnOn.isPending} onClick={() => turnOn.mutate()}>
        Turn on the public link
      </Button>
    </Section>
  );
}

const LinkOn = ({ name, url, state }: { name: string; url: string; state: Outputs["chatLinks"]["get"] }) => (
  <Section
    title="Public link"
    text={state.settings.signInRequired ? "Only signed-in customers can chat." : "Anyone who has it can chat."}
    aside={[<EndLink key="replace" name={name} how="replace" />, <EndLink key="revoke" name={name} how="revoke" />]}
  >
    <div className="flex items-center gap-2 rounded-md border bg-sunken py-1 ps-2.5 pe-1">
      <a href={url} target="_blank" rel="noreferrer" className="link me-auto truncate font-mono text-xs">
        {url}
      </a>
      <CopyButton text={url} />
    </div>
    <Callout tone="waiting">
      {THIS_COMPUTER.test(new URL(url).hostname) &&
        "This link opens only on the computer that Reins runs on. To share it, ask whoever runs Reins to give it a public address, in REINS_URL."}
    </Callout>
    <Callout tone="waiting">{state.warnings.join("\n")}</Callout>
  </Section>
);

export function LinkPage({ name }: { name: string }) {
  const link = useQuery(queries.chatLinks.get.queryOptions({ input: { name }, refetchInterval: REFRESH_MS }));
  return (
    <>
      <AgentHeader name={name} view="Chat">
        {link.data?.published && (
          <Link href={pathTo.chat(name)} className={buttonClass()}>
            <MessageSquare /> Open the chat
          </Link>
        )}
      </AgentHeader>
      <Loaded query={link}>
        {(state) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-2xl py-2">
              <NotPublished agent={name}>
                {!state.published && "Nobody can chat with this agent until it is published."}
              </NotPublished>
              <AudienceSection agent={name} />
              {state.url ? (
                <>
                  <LinkOn name={name} url={state.url} state={state} />
                  <SpentToday {...state} />
                  <LinkSettings
                    name={name}
                    url={state.url}
                    saved={state.settings}
                    hasSigningSecret={state.hasSigningSecret}
                  />
                </>
              ) : (
                <LinkOff name={name} />
              )}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
