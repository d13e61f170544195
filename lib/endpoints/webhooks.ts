import type { Services } from "../api/operation";
import { Refusal } from "../core/refusal";
import type { Handler } from "../http/serve-router";

export const webhookHandler =
  (_services: Services): Handler =>
  async () => {
    throw new Refusal("not_found", "There is nothing here.");
  };
