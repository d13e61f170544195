import { ChatList } from "@/components/channels/chat/chat-list";

export const metadata = { title: "Chat" };

export default function Page() {
  return <ChatList />;
}
