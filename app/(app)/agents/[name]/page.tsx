import { AgentPage } from "@/components/agents/agent-page";

type Props = { params: Promise<{ name: string }> };

const nameOf = async ({ params }: Props) => decodeURIComponent((await params).name);

export const generateMetadata = async (props: Props) => ({ title: await nameOf(props) });

export default async function Page(props: Props) {
  const name = await nameOf(props);
  return <AgentPage key={name} name={name} />;
}
