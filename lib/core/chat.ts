import type { PendingApproval, Status } from "./run/run-state";

/** Everything that the person in a chat can see of a run. */
export type ChatTurn = {
  id: string;
  conversation: string;
  input: string;
  status: Status;
  /** The names of the tools that are running, in plain words. */
  activities: string[];
  /** The approval requests that the person in the chat may decide. */
  questions: Omit<PendingApproval, "inner">[];
  waitsForStaff: boolean;
  answer?: string;
  /** Says that there is no answer, without revealing the cause. */
  problem?: string;
  /** For a run that ended with no answer: the changes that took effect, or may have, in plain words. */
  changes?: { what: string; certain: boolean }[];
};

/** The warning for a person whose run changed something and then gave no answer. */
export function changesInWords(changes: ChatTurn["changes"] = []): string {
  const sentence = (lead: string, certain: boolean) => {
    const names = changes.filter((change) => change.certain === certain).map(({ what }) => what);
    return names.length > 0 ? [`${lead}: ${names.join(", ")}.`] : [];
  };
  const sentences = [...sentence("This went through", true), ...sentence("This may have gone through", false)];
  return sentences.length > 0 ? `${sentences.join(" ")} Do not ask for it again without checking.` : "";
}

/** The current turn, or more of the answer being written: `text` replaces everything after index `from`. */
export type ChatUpdate = { turn: ChatTurn } | { writing: { from: number; text: string } };

/**
 * A visitor's API key. `token` is the chat link's. `secret` identifies the visitor's conversations: it is their
 * browser's own, or a user token from the host site.
 */
export const visitorKey = (token: string, secret: string): string => `${token}.${secret}`;

export const VISITOR_SECRET_LENGTH = 32;

export const VISITOR_PREFIX = "visitor:";

/** With this in its address, an embedded chat asks the host page who is signed in. */
export const ASKS_HOST = "signed";

/** The types of the messages between an embedded chat and its host page. */
export const HOST_MESSAGES = { ask: "reins:get-user", answer: "reins:user" } as const;
