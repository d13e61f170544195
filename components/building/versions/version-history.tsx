import clsx from "clsx";
import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { pathTo } from "../../data/paths";
import { Button } from "../../ui/button";
import { formatTime } from "../../ui/format";
import { Link } from "../../ui/navigation";
import { ROW_LINK } from "../../ui/table";
import { directionOf } from "../../ui/text/direction";
import { RollBackDialog } from "./roll-back-dialog";
import { labelOf, type Versions } from "./use-versions";

type RowProps = { agent: string; version: number | null; current: boolean; state?: ReactNode; children: ReactNode };

const Row = ({ agent, version, current, state, children }: RowProps) => (
  <li
    className={clsx(
      "relative flex flex-col gap-0.5 border-b px-4 py-2.5",
      current ? "bg-accent-soft" : "hover:bg-sunken",
    )}
  >
    <div className="flex items-baseline gap-2">
      <Link
        href={pathTo.versions(agent, version ?? undefined)}
        prefetch={false}
        aria-current={current}
        className={ROW_LINK}
      >
        {labelOf({ version })}
      </Link>
      {state}
    </div>
    {children}
  </li>
);

function RollBack({ withdrawn, ...which }: { agent: string; version: number; withdrawn: boolean }) {
  const [asking, setAsking] = useState(false);
  const verb = withdrawn ? "Restore" : "Roll back";
  return (
    <>
      <Button
        small
        look={withdrawn ? "quiet" : "plain"}
        icon={withdrawn ? undefined : Undo2}
        onClick={() => setAsking(true)}
      >
        {verb}
      </Button>
      {asking && <RollBackDialog {...which} verb={verb} onClose={() => setAsking(false)} />}
    </>
  );
}

type Props = { agent: string; versions: Versions; selected: number | null };

export function VersionHistory({ agent, versions: { items, published, changed }, selected }: Props) {
  return (
    <ul aria-label="History">
      <Row agent={agent} version={null} current={!selected}>
        <p className="text-xs text-muted">
          {published ? `${changed ? "Differs from" : "The same as"} version ${published}` : "Only builders can run it"}
        </p>
      </Row>
      {items.map(({ version, withdrawn, note, by, createdAt }) => (
        <Row
          key={version}
          agent={agent}
          version={version}
          current={version === selected}
          state={
            <span className={clsx("text-xs", withdrawn ? "text-muted" : "font-medium text-good")}>
              {withdrawn ? "Withdrawn" : version === published && "Published"}
            </span>
          }
        >
          <p dir={directionOf(note ?? "")} className="line-clamp-2 wrap-anywhere empty:hidden">
            {note}
          </p>
          <p className="flex gap-1 text-xs whitespace-nowrap text-muted">
            <bdi className="truncate">{by}</bdi> · {formatTime(createdAt)}
          </p>
          <div className="flex min-h-6.5 items-center justify-between *:relative">
            <Link href={pathTo.runs({ agent, version: String(version) })} prefetch={false} className="link text-xs">
              View runs
            </Link>
            {version !== published && <RollBack agent={agent} version={version} withdrawn={withdrawn} />}
          </div>
        </Row>
      ))}
    </ul>
  );
}
