import { TASKS, type TaskName } from "./tasks";

export default async function perform({ name, input }: { name: TaskName; input: never }) {
  return (await TASKS[name]())(input);
}
