/** The name itself if it is free, else the first free one of `name_2`, `name_3` and so on. */
export function uniqueName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let n = 2; isTaken(candidate); n++) candidate = `${name}_${n}`;
  return candidate;
}

/** Keeps the letters and digits of any script, and replaces each sequence of other characters with one underscore. */
export const slugOf = (text: string): string =>
  text
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
