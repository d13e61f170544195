import type { Question } from "./events";

/** The text of a question about an unknown outcome is an error message, which may quote the call's inputs. */
export const titleOf = ({ reason, text, command }: Pick<Question, "reason" | "text" | "command">): string =>
  reason === "outcome-unknown" ? `Did ${command.name} go through?` : text;

export const pathToQuestion = (run: string, seq: number): string =>
  `/approvals?${new URLSearchParams({ run, seq: String(seq) })}`;
