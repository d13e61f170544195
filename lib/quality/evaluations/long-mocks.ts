import type { Mock } from "../../core/run/events";
import type { Call } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { toolNamed } from "../../engine/prompt/tools/offered-tools";
import { resultLimit } from "../../engine/runner/steps/long-results";
import { fit } from "../../engine/tools/results/fit";
import { loadFile, openFile, saveFile } from "../../store/files";
import type { Stores } from "../../store/stores";

/** Well under the limit on a request, because a test is saved in one, with its quotes escaped. */
const WHOLE_RESULTS_BYTES = 2 * 2 ** 20;
/** Ample time for the test's run to be stored, which then holds the files. */
const KEEP_MS = 10 * 60_000;

/** A test holds whole results where it has room, because its model may read other parts of them than the run's model did. */
export async function withWholeResults({ db }: Stores, calls: Call[]): Promise<Call[]> {
  const whole = [];
  let room = WHOLE_RESULTS_BYTES;
  for (const call of calls) {
    const { file, result } = call;
    const bytes = file && (await openFile(db, file)).size <= room && (await loadFile(db, file));
    if (bytes) room -= bytes.length;
    whole.push(bytes && result ? { ...call, result: { ...result, content: bytes.toString() } } : call);
  }
  return whole;
}

/** A long mock is shortened and stored as the tool's real result would be. */
export function fitMocks(stores: Stores, snapshot: Snapshot, mocks: Mock[]): Promise<Mock[]> {
  const keep = (text: string) => saveFile(stores.db, Buffer.from(text), { until: new Date(Date.now() + KEEP_MS) });
  return Promise.all(
    mocks.map(async (mock) => ({
      ...mock,
      ...(await fit(mock.result, await resultLimit(stores, snapshot, toolNamed(snapshot, mock.tool)), keep)),
    })),
  );
}
