import { createClient } from "../api/client";
import { localKey } from "../auth/api-keys";
import { signInLink } from "../auth/sign-in-link";
import { Refusal } from "../core/refusal";
import { localServer } from "./connect";

export async function link(): Promise<void> {
  const { vault, address } = await localServer();
  // A link to a worker, or one made with another key, would only look expired.
  await createClient(`${address.localUrl}/api/v1`, localKey(vault))
    .account.get()
    .catch((error) => {
      if (error?.code !== "unauthorized") throw error;
      throw new Refusal(
        "unauthorized",
        "The running server has another encryption key. Set REINS_SECRET as it has it.",
      );
    });
  console.log(signInLink(vault, address.publicUrl));
}
