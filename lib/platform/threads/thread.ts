import { ReinsError } from "../../core/errors";
import { TASKS, type TaskName } from "./tasks";

/** A thrown error loses its class on the way between threads, so a refusal travels as a value. */
export type Settled = { value: unknown } | { refusal: Pick<ReinsError, "code" | "message"> };

export default async function perform({ name, input }: { name: TaskName; input: never }): Promise<Settled> {
  try {
    return { value: await (await TASKS[name]())(input) };
  } catch (error) {
    if (error instanceof ReinsError) return { refusal: { code: error.code, message: error.message } };
    throw error;
  }
}
