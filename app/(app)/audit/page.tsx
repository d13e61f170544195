import { AuditPage } from "@/components/access/audit/audit-page";

export const metadata = { title: "Audit log" };

export default function Page() {
  return <AuditPage />;
}
