import type { Query } from "../../runtime/algebra/operators.js";
import { operatorsOf } from "../columns.js";
import type { System } from "../system.js";
import { writeQuery } from "../write/index.js";
import type { ScriptQuery } from "./index.js";

/** The statement with a plan in place of its query, between the settings that keep the plan and their undoing. */
export function writeStatement({ around, settings }: ScriptQuery, plan: Query, system: System): string {
  const statement = around.before + writeQuery(plan, system, undefined, around.head) + around.after;
  const hasJoin = operatorsOf(plan.root).some(({ kind }) => kind === "Join" || kind === "Apply");
  const needed = hasJoin ? Object.entries(system.target.pinning) : [];
  const before = needed.map(([key, value]) => settings.setting(key, value));
  return [...before, statement, ...needed.flatMap(([key]) => settings.restoring(key))].join(";\n");
}

/** The script with some statements replaced. They ascend. */
export function writeScript(text: string, statements: readonly (readonly [ScriptQuery, string])[]): string {
  const ends = [0, ...statements.map(([{ at }]) => at.end)];
  return ends
    .map((end, index) => text.slice(end, statements[index]?.[0].at.start) + (statements[index]?.[1] ?? ""))
    .join("");
}
