import { Bot, Cpu, Plus } from "lucide-react";
import { useContext, useState } from "react";
import { NewAgent } from "../building/agents/new-agent";
import { ModelDialog } from "../building/models/model-dialog";
import { api } from "../data/api";
import { useModels } from "../data/lists";
import { PageProject } from "../data/page-project";
import { useAction } from "../data/use-action";
import { useCan } from "../data/use-role";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/navigation";
import { Empty, Loaded } from "../ui/states";

const NO_AGENTS = {
  icon: Bot,
  title: "No agents yet",
  text: "An agent is a model, a role and the tools that it may ask for.",
};

function NoModel() {
  const administers = useCan("admin");
  const [adding, setAdding] = useState(false);
  if (!administers)
    return (
      <Empty
        icon={Cpu}
        title="Agents need a model"
        text="Ask an admin to add one, or to share one from another project."
      />
    );
  return (
    <Empty icon={Cpu} title="Agents need a model" text="Add one here, or share one from another project's Models page.">
      <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
        Add a model
      </Button>
      <a href="/models" className={buttonClass()}>
        Share a model
      </a>
      {adding && <ModelDialog onClose={() => setAdding(false)} />}
    </Empty>
  );
}

/** The next step in a project without agents. Only the first project has samples. */
export function NoAgents() {
  const isFirst = !useContext(PageProject);
  const administers = useCan("admin");
  const models = useModels();
  const addSamples = useAction(() => api.workspace.addSamples());
  const forAdmins = isFirst ? (
    <Button busy={addSamples.isPending} onClick={() => addSamples.mutate()}>
      Add the samples
    </Button>
  ) : (
    <Link href="/people" className={buttonClass()}>
      Add people
    </Link>
  );
  return (
    <Loaded query={models}>
      {({ length }) =>
        length === 0 && !isFirst ? (
          <NoModel />
        ) : (
          <Empty {...NO_AGENTS}>
            <NewAgent />
            {administers && forAdmins}
          </Empty>
        )
      }
    </Loaded>
  );
}
