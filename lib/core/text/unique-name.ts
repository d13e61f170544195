/** The name itself if it is free, else the first free one of `name_2`, `name_3` and so on. */
export function uniqueName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let n = 2; isTaken(candidate); n++) candidate = `${name}_${n}`;
  return candidate;
}

/** Letters and digits of any script, with one underscore for each run of anything else. */
export const slugOf = (text: string): string =>
  text
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
