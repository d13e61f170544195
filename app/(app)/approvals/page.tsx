import { Inbox } from "@/components/approvals/inbox";

export const metadata = { title: "Approvals" };

export default function Page() {
  return <Inbox />;
}
