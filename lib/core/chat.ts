import type { Pending, Status } from "./run-state";

/** All that the person in a chat is shown of a run. */
export type ChatTurn = {
  id: string;
  conversation: string;
  input: string;
  status: Status;
  /** The names of the tools that are at work, in plain words. */
  activities: string[];
  /** Those that the person in the chat may answer. */
  questions: Omit<Pending, "inner">[];
  waitsForStaff: boolean;
  answer?: string;
  /** Why there is no answer, in words that tell nothing of the cause. */
  problem?: string;
};

/** The turn as it is now, or more of the answer being written: `text` takes the place of what follows `from`. */
export type ChatUpdate = { turn: ChatTurn } | { writing: { from: number; text: string } };

/** What a visitor sends as their API key. The secret is their own, and is what makes their conversations theirs. */
export const visitorKey = (token: string, secret: string): string => `${token}.${secret}`;

export const VISITOR_SECRET_LENGTH = 32;

/** What a visitor's id begins with. */
export const VISITOR_PREFIX = "visitor:";
