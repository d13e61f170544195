import type { Metadata } from "next";
import { PublicChat } from "@/components/channels/chat/public-chat";

export const metadata: Metadata = { title: { absolute: "Chat" }, robots: "noindex" };

export default async function Page({ params }: { params: Promise<{ token: string }> }) {
  return <PublicChat token={(await params).token} />;
}
