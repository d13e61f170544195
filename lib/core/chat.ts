import type { PendingApproval, Status } from "./run/run-state";

/** All that the person in a chat is shown of a run. */
export type ChatTurn = {
  id: string;
  conversation: string;
  input: string;
  status: Status;
  /** The names of the tools that are at work, in plain words. */
  activities: string[];
  /** Those that the person in the chat may answer. */
  questions: Omit<PendingApproval, "inner">[];
  waitsForStaff: boolean;
  answer?: string;
  /** Why there is no answer, in words that tell nothing of the cause. */
  problem?: string;
  /** If it ended with no answer: the changes that went through before that, or may have, in plain words. */
  changes?: { what: string; certain: boolean }[];
};

/** What a person must be told of a run that changed something and then gave no answer. */
export function changesInWords(changes: ChatTurn["changes"] = []): string {
  const sentence = (lead: string, certain: boolean) => {
    const names = changes.filter((change) => change.certain === certain).map(({ what }) => what);
    return names.length > 0 ? [`${lead}: ${names.join(", ")}.`] : [];
  };
  const told = [...sentence("This went through", true), ...sentence("This may have gone through", false)];
  return told.length > 0 ? `${told.join(" ")} Do not ask for it again without checking.` : "";
}

/** The turn as it is now, or more of the answer being written: `text` takes the place of what follows `from`. */
export type ChatUpdate = { turn: ChatTurn } | { writing: { from: number; text: string } };

/** What a visitor sends as their API key. The secret is their own, and is what makes their conversations theirs. */
export const visitorKey = (token: string, secret: string): string => `${token}.${secret}`;

export const VISITOR_SECRET_LENGTH = 32;

/** What a visitor's id begins with. */
export const VISITOR_PREFIX = "visitor:";
