import { nanoid } from "nanoid";
import { createClient } from "@/lib/api/client";
import { VISITOR_SECRET_LENGTH, visitorKey } from "@/lib/core/chat";
import { API_URL, hasErrorCode } from "../../data/api";
import { readStorage, writeStorage } from "../../data/storage";
import type { Customer, HostPage } from "./host-page";
import type { ChatApi } from "./use-chat";

const secretKey = (link: string) => `visitor/${link}`;

export function anonymousApi(link: string): ChatApi {
  const secret = readStorage(secretKey(link)) ?? nanoid(VISITOR_SECRET_LENGTH);
  writeStorage(secretKey(link), secret);
  return createClient(API_URL, visitorKey(link, secret)).chat;
}

/** A request whose token is refused has done nothing, so it is sent again once the host has been asked for a new one. */
export function customerApi(link: string, customer: Customer, host: HostPage): ChatApi {
  // Otherwise what the customer wrote before signing in would come back for whoever is here after they sign out.
  writeStorage(secretKey(link), undefined);
  const headers = () => ({ authorization: `Bearer ${visitorKey(link, customer.token)}` });
  const { chat } = createClient(API_URL, undefined, headers);

  const renewing =
    <Given extends unknown[], Answer>(request: (...given: Given) => Promise<Answer>) =>
    (...given: Given) =>
      request(...given).catch(async (error) => {
        if (!hasErrorCode(error, "unauthorized")) throw error;
        await host.ask();
        return request(...given);
      });
  return {
    agents: renewing(chat.agents),
    conversations: renewing(chat.conversations),
    conversation: renewing(chat.conversation),
    send: renewing(chat.send),
    follow: renewing(chat.follow),
    decide: renewing(chat.decide),
    stop: renewing(chat.stop),
  };
}
