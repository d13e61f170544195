import clsx from "clsx";
import { directionOf } from "../../ui/direction";
import { moment } from "../../ui/format";
import type { ChatState } from "./use-chat";

type Props = { chat: ChatState; className: string; onPick(id: string): void };

export const PastConversations = ({ chat, className, onPick }: Props) => (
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
        <span className="text-xs text-muted">{moment(createdAt)}</span>
      </button>
    ))}
  </nav>
);
