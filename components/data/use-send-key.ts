import { nanoid } from "nanoid";
import { useRef } from "react";

/**
 * An idempotency key for sending a message. It stays the same until that message is known to have arrived, so that
 * pressing Send again after a lost response does not start a second run.
 */
export function useSendKey() {
  const unconfirmed = useRef(new Map<string, string>());
  return async function withKey<Value>(text: string, send: (key: string) => Promise<Value>): Promise<Value> {
    const key = unconfirmed.current.get(text) ?? nanoid();
    unconfirmed.current.set(text, key);
    const sent = await send(key);
    unconfirmed.current.delete(text);
    return sent;
  };
}
