/** How many operations have been checked, and of how many. It is shared memory, so a busy thread can report. */
export type Progress = Int32Array;

const watched = new Map<string, Progress>();

export async function withProgress<Value>(id: string | undefined, work: (progress: Progress) => Promise<Value>) {
  const progress = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  if (id) watched.set(id, progress);
  try {
    return await work(progress);
  } finally {
    if (id) watched.delete(id);
  }
}

export function progressOf(id: string): { done: number; total: number } {
  const [done = 0, total = 0] = watched.get(id) ?? [];
  return { done, total };
}
