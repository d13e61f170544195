import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { pathTo } from "../data/paths";
import { Button } from "../ui/button";
import { NewToolDialog } from "./new-tool-dialog";

/** The ways to add tools, as the tool list offers them. */
export function AddTools() {
  const router = useRouter();
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
        New tool
      </Button>
      {adding && (
        <NewToolDialog onCreated={({ name }) => router.push(pathTo.tool(name))} onClose={() => setAdding(false)} />
      )}
    </>
  );
}
