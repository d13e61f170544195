import type { Exchange } from "../core/events";
import { LIMITS } from "../core/limits";
import { MASK, type Scrub, type Secret } from "../net/scrub";
import { cut } from "./shape-result";

/** An exchange fit to be stored. Here a header or value that is exactly a secret is masked, however short it is. */
export function maskedExchange({ request, response }: Exchange, secrets: Secret[], scrub: Scrub): Exchange | undefined {
  const mask = (text: string) => (secrets.some(({ value }) => value && value === text) ? MASK : scrub(text));
  const maskHeaders = (headers: Record<string, string>) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(value)]));
  const maskBody = (body?: string) => body && cut(scrub(body), LIMITS.recordedBodyLength);
  if (!request && !response) return undefined;
  return {
    request: request && {
      ...request,
      url: scrub(request.url),
      headers: maskHeaders(request.headers),
      body: maskBody(request.body),
    },
    response: response && {
      ...response,
      headers: response.headers && maskHeaders(response.headers),
      body: maskBody(response.body),
    },
  };
}
