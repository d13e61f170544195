import { Lock, Share2 } from "lucide-react";
import type { StoredModel } from "../data/api";
import { Tag } from "../ui/forms/tags";

export type Shared = StoredModel["shared"];

const LOOKS = {
  "with-others": { icon: Share2, label: "Shared", title: "Other projects can use it too." },
  "by-another": { icon: Lock, label: "Shared with you", title: "It belongs to another project. Change it there." },
};

export function SharedTag({ shared }: { shared: Shared }) {
  if (!shared) return null;
  const { icon: Icon, label, title } = LOOKS[shared];
  return (
    <span title={title} className="relative flex shrink-0">
      <Tag>
        <Icon className="size-3!" /> {label}
      </Tag>
    </span>
  );
}
