import { decodeJwt } from "jose/jwt/decode";
import { HOST_MESSAGES } from "@/lib/core/chat";

/** How often the host is asked again. This renews the token, and notices a session that has timed out. */
export const ASK_EVERY_MS = 60_000;

const ANSWER_MS = 5000;

/** The object stays the same while its token is renewed. It never gets the token of another customer. */
export type Customer = { id: string; token: string };

/** The id is only compared, to tell a renewal from a change of customer. The server judges the token. */
function idIn(token: string): string {
  try {
    return String(decodeJwt(token).sub);
  } catch {
    return "";
  }
}

/** The page that embeds the chat, which says who is signed in. The content policy lets only the allowed sites be that page. */
export class HostPage {
  /** Undefined until the host has answered, and null while nobody is signed in. */
  customer?: Customer | null;
  readonly #answers = new EventTarget();

  constructor(private readonly link: string) {}

  /** Resolves once the host has answered, or has failed to. */
  ask = (): Promise<unknown> =>
    new Promise((resolve) => {
      this.#answers.addEventListener("answer", resolve, { once: true });
      setTimeout(resolve, window.parent === window ? 0 : ANSWER_MS);
      window.parent.postMessage({ type: HOST_MESSAGES.ask }, "*");
    });

  /** Calls `onChange` whenever a customer signs in or out, until the returned function is called. */
  watch = (onChange: () => void): (() => void) => {
    const listening = new AbortController();
    const { signal } = listening;
    // A sign-out in one tab makes the chats in the site's other tabs ask too.
    const otherTabs = new BroadcastChannel(`chat/${this.link}`);
    const change = (customer: Customer | null) => {
      if (signal.aborted || customer === this.customer) return;
      this.customer = customer;
      onChange();
      otherTabs.postMessage("changed");
    };
    const receive = ({ source, data }: MessageEvent) => {
      if (source !== window.parent || data?.type !== HOST_MESSAGES.answer) return;
      const token = typeof data.token === "string" ? data.token.trim() : "";
      if (!token) change(null);
      else if (this.customer?.id === idIn(token)) this.customer.token = token;
      else change({ id: idIn(token), token });
      this.#answers.dispatchEvent(new Event("answer"));
    };
    const askIfVisible = () => document.hidden || this.ask();

    window.addEventListener("message", receive, { signal });
    otherTabs.addEventListener("message", this.ask);
    document.addEventListener("visibilitychange", askIfVisible, { signal });
    const timer = setInterval(askIfVisible, ASK_EVERY_MS);
    void this.ask().then(() => change(this.customer ?? null));
    return () => {
      listening.abort();
      otherTabs.close();
      clearInterval(timer);
    };
  };
}
