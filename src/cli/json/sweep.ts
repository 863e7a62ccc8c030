import type { SweepReport } from "../../lab/sweep/index.js";
import { flipOf } from "../../lab/sweep/wording.js";
import { planTree } from "../../lab/view/tree.js";
import { failed } from "../../lab/workload.js";
import { nodeJson } from "./plan.js";
import { failureJson } from "./print.js";

export function sweepJson({ model, axes, queries }: SweepReport): object {
  return {
    model: model.label,
    axes: axes.map(({ param, scale, values, rest }) => ({ param: param.name, scale, values, rest })),
    queries: queries.map((entry) => {
      if (failed(entry)) return failureJson(entry);
      const { query, lines, grid, plans } = entry;
      const crossovers = lines.flatMap((line, i) =>
        line.crossovers.map((flip) => ({ param: axes[i]?.param.name, ...flip, change: flipOf(entry, flip) })),
      );
      return { query, crossovers, grid, plans: plans.map((plan) => nodeJson(planTree(plan))) };
    }),
  };
}
