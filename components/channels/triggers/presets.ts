/**
 * Cron templates. The placeholders are `t` for the minute and hour, `w` for the weekday and `d` for the day of the
 * month.
 */
export const PRESETS = {
  "Every 5 minutes": "*/5 * * * *",
  "Every 15 minutes": "*/15 * * * *",
  "Every hour": "0 * * * *",
  "Every day": "t * * *",
  "Every weekday": "t * * 1-5",
  "Every week": "t * * w",
  "Every month": "t d * *",
} as const;

export type Preset = keyof typeof PRESETS;

export type Placeholders = { time: string; weekday: string; day: string };

const PATTERNS: Record<string, string> = {
  "*": "\\*",
  t: "(?<minute>[1-5]?\\d) (?<hour>1?\\d|2[0-3])",
  w: "(?<weekday>[0-6])",
  d: "(?<day>[1-9]|1\\d|2[0-8]|L)",
};

export function cronOf(preset: Preset, { time, weekday, day }: Placeholders): string {
  const [hour, minute] = time.split(":").map(Number);
  return PRESETS[preset].replace("t", `${minute} ${hour}`).replace("w", weekday).replace("d", day);
}

/** The preset that matches this expression, if any. Placeholders that the preset does not use get defaults. */
export function presetOf(cron: string): Placeholders & { preset?: Preset } {
  const matchOf = (preset: Preset) =>
    cron.match(`^${PRESETS[preset].replace(/[*twd]/g, (placeholder) => PATTERNS[placeholder] ?? "")}$`);
  const preset = (Object.keys(PRESETS) as Preset[]).find(matchOf);
  const { hour = "9", minute = "0", weekday = "1", day = "1" } = (preset && matchOf(preset)?.groups) ?? {};
  return { preset, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`, weekday, day };
}
