import clsx from "clsx";
import { History, MessageSquare, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { Composer } from "../../runs/playground/composer";
import { Suggestions } from "../../runs/playground/message";
import { Button, IconButton } from "../../ui/button";
import { formatTime } from "../../ui/format";
import { PageHeader } from "../../ui/layout";
import { Callout, Loading } from "../../ui/states";
import { directionOf } from "../../ui/text/direction";
import { TurnView } from "./turn-view";
import { type ChatApi, type ChatState, useChat } from "./use-chat";

type PastConversationsProps = { chat: ChatState; className: string; onPick(id: string): void };

const PastConversations = ({ chat, className, onPick }: PastConversationsProps) => (
  <nav aria-label="Conversations" className={clsx("flex-col gap-0.5 overflow-y-auto bg-sunken p-2", className)}>
    {chat.past.map(({ id, title, createdAt }) => (
      <button
        key={id}
        type="button"
        aria-current={id === chat.id || undefined}
        className="shrink-0 rounded-md px-2 py-1.5 text-start hover:bg-hover aria-[current]:bg-hover"
        onClick={() => onPick(id)}
      >
        <span dir={directionOf(title)} className="block truncate">
          {title}
        </span>
        <span className="text-xs text-muted">{formatTime(createdAt)}</span>
      </button>
    ))}
  </nav>
);

type Props = {
  api: ChatApi;
  agent: Outputs["chat"]["agents"]["items"][number];
  /** The storage key for the id of the open conversation. */
  storageKey: string;
  /** Opens the latest conversation, also one that began on another device. */
  resumes?: boolean;
  parent?: { label: string; href: string };
  /** Shown beside a call that waits for staff. */
  forStaff?: ReactNode;
};

/** The chat, for both visitors and signed-in users. */
export function Chat({ api, agent: { name, description, suggestions }, storageKey, resumes, parent, forStaff }: Props) {
  const chat = useChat(api, name, storageKey, resumes);
  const [text, setText] = useState("");
  // On a narrow screen, the list replaces the conversation.
  const [listing, setListing] = useState(false);
  const send = (input: string) =>
    chat.send.mutate(input, { onSuccess: () => setText((typed) => (typed === input ? "" : typed)) });
  function open(id?: string) {
    chat.open(id);
    setListing(false);
  }

  return (
    <>
      <PageHeader parent={parent} title={name}>
        {chat.past.length > 0 && (
          <IconButton
            label="Past conversations"
            icon={History}
            aria-pressed={listing}
            className="aria-pressed:bg-hover md:hidden"
            onClick={() => setListing(!listing)}
          />
        )}
        <Button look="quiet" icon={SquarePen} disabled={!chat.id} onClick={() => open()}>
          New chat
        </Button>
      </PageHeader>
      <div className="flex min-h-0 flex-1">
        {chat.past.length > 0 && (
          <PastConversations
            chat={chat}
            className={clsx("shrink-0 md:flex md:w-60 md:border-e", listing ? "flex w-full" : "hidden")}
            onPick={open}
          />
        )}
        <section
          aria-label="Chat"
          // A phone zooms in on a field whose text is smaller than 16 px.
          className={clsx(
            "flex min-w-0 flex-1 flex-col text-[15px] pointer-coarse:[&_.control]:text-base",
            listing && "max-md:hidden",
          )}
        >
          {/* Reversed, so that the view stays at the newest line unless the reader has scrolled up. */}
          <div key={chat.id} className="flex min-h-0 flex-1 flex-col-reverse overflow-y-auto">
            {chat.id ? (
              <div role="log" className="mx-auto mb-auto flex w-full max-w-3xl flex-col gap-6 p-4">
                {chat.turns.map((turn) => (
                  <TurnView
                    key={turn.id}
                    api={api}
                    agent={name}
                    turn={turn}
                    writing={turn === chat.turns.at(-1) ? chat.writing : ""}
                    forStaff={forStaff}
                  />
                ))}
              </div>
            ) : chat.isLoading ? (
              <Loading />
            ) : (
              <div className="m-auto flex w-full max-w-md flex-col items-center gap-2 p-6">
                <MessageSquare className="size-6! text-muted" strokeWidth={1.5} />
                <p
                  dir={directionOf(description)}
                  className="mb-3 text-center text-balance whitespace-pre-line text-muted wrap-anywhere"
                >
                  {description || "Send a message to begin."}
                </p>
                <Suggestions suggestions={suggestions} disabled={chat.send.isPending} onPick={send} />
              </div>
            )}
          </div>
          <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-4 pt-2 pb-4 [&_button]:min-h-9 [&_button]:min-w-9">
            <Callout>{chat.error?.message}</Callout>
            <Composer
              text={text}
              sending={chat.send.isPending || chat.isLoading}
              onChange={setText}
              onSend={() => send(text)}
              onStop={chat.stop}
            />
          </div>
        </section>
      </div>
    </>
  );
}
