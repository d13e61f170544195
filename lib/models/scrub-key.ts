import type { Endpoint } from "../core/definitions/model";
import { scrubber } from "../net/scrub";

/** Providers quote a key that they refuse. */
export const scrubKey = ({ apiKey = "" }: Endpoint, text: string): string =>
  scrubber([{ value: apiKey, forms: [`Bearer ${apiKey}`] }])(text);
