import { localKey } from "../../access/api-keys";
import { signInLink } from "../../access/sign-in-link";
import { createClient } from "../../api/client";
import { ReinsError } from "../../core/errors";
import { localServer } from "../client/connect";

export async function link(): Promise<void> {
  const { vault, address } = await localServer();
  // Check the server first. A link to a worker, or a link signed with another key, would only be reported as expired.
  await createClient(`${address.localUrl}/api/v1`, localKey(vault))
    .account.get()
    .catch((error) => {
      if (error?.code !== "unauthorized") throw error;
      throw new ReinsError(
        "unauthorized",
        "The running server has another encryption key. Set REINS_SECRET to the server's value.",
      );
    });
  console.log(signInLink(vault, address.publicUrl));
}
