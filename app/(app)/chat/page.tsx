import { ChatList } from "@/components/chat/chat-list";

export const metadata = { title: "Chat" };

export default function Page() {
  return <ChatList />;
}
