import { signInLink } from "../auth/sign-in-link";
import { localServer } from "./connect";

export async function link(): Promise<void> {
  const { vault, address } = await localServer();
  console.log(signInLink(vault, address.publicUrl));
}
