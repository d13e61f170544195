import { Join } from "@/components/people/join";

export const metadata = { title: "Join" };

export default function Page() {
  return <Join />;
}
