import { useMutation } from "@tanstack/react-query";
import { Drama, MessageSquare, SquarePen, UserRound } from "lucide-react";
import { useState } from "react";
import { stringifyJson } from "@/lib/core/json/json";
import { CallerFields, type CallerValues } from "../../building/tools/caller-fields";
import { api, type ToolSummary } from "../../data/api";
import { useSendKey } from "../../data/use-send-key";
import { Button, IconButton } from "../../ui/button";
import { browserTimeZone } from "../../ui/format";
import { Disclosure } from "../../ui/layout";
import { Callout, Empty } from "../../ui/states";
import { Composer } from "./composer";
import { Suggestions } from "./message";
import { RehearsalDialog, rehearsalInWords } from "./rehearsal-dialog";
import { TestUserDialog } from "./test-user-dialog";
import { EarlierTurn, Turn } from "./turn";
import type { Conversation } from "./use-conversation";

type Props = {
  agent: string;
  tools: ToolSummary[];
  suggestions?: string[];
  conversation: Conversation;
  /** Stores pending edits, so that a message always goes to the agent on screen. */
  prepare(): Promise<boolean>;
};

export function Playground({ agent, tools, suggestions = [], conversation, prepare }: Props) {
  const { runIds, latest, rehearsal, rehearse, user, actAs } = conversation;
  const lastId = runIds.at(-1);
  const [text, setText] = useState("");

  const [staging, setStaging] = useState(false);
  const [choosingUser, setChoosingUser] = useState(false);
  const [caller, setCaller] = useState<CallerValues>({});
  // The user belongs to the conversation, and has a dialog of its own.
  const bindings = tools.flatMap(({ fromCaller = [] }) => fromCaller).filter((binding) => !("user" in binding));
  const rehearsed = rehearsalInWords(rehearsal);
  const withKey = useSendKey();
  const send = useMutation({
    async mutationFn(input: string) {
      if (!(await prepare())) throw new Error("The agent has edits that could not be saved. Fix those first.");
      const request = {
        agent,
        input,
        conversation: conversation.id,
        timeZone: browserTimeZone(),
        ...caller,
        user,
        ...rehearsal,
      };
      conversation.add(
        await withKey(stringifyJson(request), (idempotencyKey) => api.runs.start({ ...request, idempotencyKey })),
      );
      setText((typed) => (typed === input ? "" : typed));
    },
    onError: conversation.catchUp,
  });
  const stop = useMutation({ mutationFn: (id: string) => api.runs.cancel({ id }) });
  const active = lastId && latest.state && !latest.state.ended ? lastId : undefined;

  return (
    <section aria-label="Playground" className="flex h-full min-h-0 flex-col">
      <div className="flex h-10 shrink-0 items-center justify-between border-b ps-4 pe-2">
        <h2 className="me-auto font-medium">Playground</h2>
        <IconButton label="Chat as a test user" icon={UserRound} onClick={() => setChoosingUser(true)} />
        <Button small look="quiet" icon={Drama} onClick={() => setStaging(true)}>
          Rehearse
        </Button>
        <Button small look="quiet" icon={SquarePen} disabled={!lastId} onClick={conversation.restart}>
          New chat
        </Button>
      </div>
      {/* Reversed, so that the view stays at the newest line unless the reader has scrolled up. */}
      <div className="relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto">
        {lastId ? (
          <div className="mb-auto flex flex-col gap-6 p-4">
            {runIds.slice(0, -1).map((id) => (
              <EarlierTurn key={id} id={id} />
            ))}
            <Turn key={lastId} id={lastId} run={latest} />
          </div>
        ) : (
          !conversation.isLoading && (
            <Empty icon={MessageSquare} title={`Try ${agent}`} text="Its calls are real, and each step shows up here.">
              <Suggestions suggestions={suggestions} disabled={send.isPending} onPick={send.mutate} />
            </Empty>
          )
        )}
      </div>
      <div className="flex shrink-0 flex-col gap-2 border-t p-3">
        <Callout
          tone="waiting"
          actions={
            <Button small onClick={() => rehearse({})}>
              End
            </Button>
          }
        >
          {rehearsed && `Rehearsing: ${rehearsed}.`}
        </Callout>
        <Callout
          tone="info"
          actions={
            <Button small onClick={() => actAs(undefined)}>
              Chat as yourself
            </Button>
          }
        >
          {user && `Chatting as the test user ${user.name ?? user.id}.`}
        </Callout>
        {bindings.length > 0 && (
          <Disclosure open label="Values that the caller supplies">
            <CallerFields bindings={bindings} values={caller} onChange={setCaller} />
          </Disclosure>
        )}
        <Callout>{(send.error ?? stop.error)?.message}</Callout>
        <Composer
          text={text}
          sending={send.isPending}
          onChange={setText}
          onSend={() => send.mutate(text)}
          onStop={active ? () => stop.mutate(active) : undefined}
        />
      </div>
      {choosingUser && <TestUserDialog user={user} onChange={actAs} onClose={() => setChoosingUser(false)} />}
      {staging && (
        <RehearsalDialog
          tools={tools.map(({ name }) => name)}
          rehearsal={rehearsal}
          onChange={rehearse}
          onClose={() => setStaging(false)}
        />
      )}
    </section>
  );
}
