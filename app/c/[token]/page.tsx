import type { Metadata } from "next";
import { PublicChat } from "@/components/channels/chat/public-chat";
import { ASKS_HOST } from "@/lib/core/chat";

export const metadata: Metadata = { title: { absolute: "Chat" }, robots: "noindex" };

type Props = { params: Promise<{ token: string }>; searchParams: Promise<object> };

export default async function Page({ params, searchParams }: Props) {
  return <PublicChat token={(await params).token} asksHost={ASKS_HOST in (await searchParams)} />;
}
