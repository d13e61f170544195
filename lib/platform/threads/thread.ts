import { ReinsError } from "../../core/errors";
import { TASKS, type TaskName } from "./tasks";

/** A thrown error loses its class between threads, so a ReinsError is returned as a value. */
export type TaskResult = { value: unknown } | { error: Pick<ReinsError, "code" | "message"> };

export default async function runTask({ name, input }: { name: TaskName; input: never }): Promise<TaskResult> {
  try {
    return { value: await (await TASKS[name]())(input) };
  } catch (error) {
    if (error instanceof ReinsError) return { error: { code: error.code, message: error.message } };
    throw error;
  }
}
