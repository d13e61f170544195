import type { Stores } from "../runner/live-run";
import type { Runner } from "../runner/runner";

export async function fireDueSchedules(_services: Stores & { runner: Runner; publicUrl?: string }): Promise<void> {}
