import { ASKS_HOST, HOST_MESSAGES } from "@/lib/core/chat";

const FRAME_LOOK = 'title="Chat" style="width: 100%; height: 600px; border: 0"';

export const frameSnippet = (url: string): string => `<iframe src="${url}" ${FRAME_LOOK}></iframe>`;

/** The token goes to the frame in a message, because a URL ends up in logs and in the browser's history. */
export const signedFrameSnippet = (url: string): string =>
  `<iframe id="reins-chat" src="${url}?${ASKS_HOST}" ${FRAME_LOOK}></iframe>
<script>
  const reinsChat = document.getElementById("reins-chat");
  let reinsRequests = 0;

  // Call this too when a customer signs in or out without a page load.
  async function updateChatUser() {
    const request = ++reinsRequests;
    const response = await fetch("/chat-token", { cache: "no-store" });
    const token = response.ok ? await response.text() : null;
    if (request !== reinsRequests || response.status >= 500) return;
    reinsChat.contentWindow.postMessage({ type: "${HOST_MESSAGES.answer}", token }, new URL(reinsChat.src).origin);
  }

  addEventListener("message", ({ source, data }) => {
    if (source === reinsChat.contentWindow && data?.type === "${HOST_MESSAGES.ask}") updateChatUser();
  });
</script>`;

export const SIGNING_SNIPPETS = {
  Node: `// npm install jose
import { SignJWT } from "jose";

export function chatToken(customer) {
  const { id, name, email, plan } = customer;
  return new SignJWT({ name, email, attributes: { plan } })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(String(id))
    .setExpirationTime("10 minutes")
    .sign(new TextEncoder().encode(process.env.REINS_CHAT_SECRET));
}`,
  Python: `# pip install "PyJWT<3"
import os, time, jwt

def chat_token(customer):
    claims = {
        "sub": str(customer.id),
        "name": customer.name,
        "email": customer.email,
        "attributes": {"plan": customer.plan},
        "exp": int(time.time()) + 600,
    }
    return jwt.encode(claims, os.environ["REINS_CHAT_SECRET"], algorithm="HS256")`,
};
