import { useRouter } from "next/navigation";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";

/** Creates one tool, by a request that resolves to its name, and opens it. */
export function useCreateTool(create: () => Promise<string>) {
  const router = useRouter();
  return useAction(create, { inPlace: true, onDone: (name) => router.push(pathTo.tool(name)) });
}
