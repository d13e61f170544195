import { Join } from "@/components/access/people/join";

export const metadata = { title: "Join" };

export default function Page() {
  return <Join />;
}
