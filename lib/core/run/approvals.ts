import type { ApprovalRequest } from "./events";

/** The text of a question about an unknown outcome is an error message, which may quote the call's inputs. */
export const titleOf = ({ reason, text, command }: Pick<ApprovalRequest, "reason" | "text" | "command">): string =>
  reason === "outcome-unknown" ? `Did ${command.name} go through?` : text;

export const pathToApproval = (run: string, seq: number): string =>
  `/approvals?${new URLSearchParams({ run, seq: String(seq) })}`;
