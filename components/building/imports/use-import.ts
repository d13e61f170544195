import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { count } from "@/lib/core/text/words";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { useRouter } from "../../ui/navigation";

export type DialogProps = { onClose(): void };

/** Runs an import, reports on it, and shows the tools under their tag. */
export function useImport(
  act: () => Promise<Outputs["imports"]["openApi"]>,
  tag: string | undefined,
  onClose: () => void,
) {
  const router = useRouter();
  return useAction(act, {
    inPlace: true,
    onDone({ tools, skipped }) {
      toast.success(`Imported ${count(tools.length, "tool")}.`, {
        description: tag && `An agent with the tag ${tag} can call them.`,
      });
      for (const { operation, reason } of skipped)
        toast.warning(operation, { description: reason, duration: Infinity, closeButton: true });
      onClose();
      if (tag) router.push(pathTo.tag(tag));
    },
  });
}

/** Creates a tool and opens its page. `create` resolves to the tool's name. */
export function useCreateTool(create: () => Promise<string>) {
  const router = useRouter();
  return useAction(create, { inPlace: true, onDone: (name) => router.push(pathTo.tool(name)) });
}
