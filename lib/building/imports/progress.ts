/** The number of operations checked, and the total. It is shared memory, so that a busy thread can update it. */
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
