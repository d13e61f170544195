import type { Context } from "../../api/operation";
import type { RunAt } from "../../runner/runner";

export async function* answerPieces(_context: Context, _run: RunAt): AsyncGenerator<string> {}
