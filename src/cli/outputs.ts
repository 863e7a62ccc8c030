import { resolve } from "node:path";
import { checkOutput, writeOutput } from "../io/output.js";
import { HTML_MARK } from "../lab/html/page.js";
import { CostcError } from "../runtime/errors.js";
import { UsageError } from "./errors.js";

// A path that cannot be written is refused before the long work.

/** What writes the page of `--html`, if one is asked for. */
export function htmlWriter(path: string | undefined): ((page: string) => Promise<void>) | undefined {
  if (path === undefined) return undefined;
  checkOutput(path, HTML_MARK);
  return (page) => writeOutput(path, HTML_MARK, page);
}

/** Refuses an `--out` to which a weighting of the model cannot be written. */
export function checkWeightingPath(out: string, model: string, mark: string): void {
  if (!out.endsWith(".cost")) throw new UsageError(`--out must name a .cost file, not ${out}`);
  if (resolve(out) === resolve(model))
    throw new CostcError(`${out} is the model, which the new file must import`, {
      help: "choose another --out",
    });
  checkOutput(out, mark);
}
