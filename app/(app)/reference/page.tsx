import { Reference } from "@/components/channels/endpoints/reference";

export const metadata = { title: "API reference" };

export default function Page() {
  return <Reference />;
}
