import { isRefusal, type RunOptions } from "../../engines/engine.js";
import { writeText } from "../../io/output.js";
import { CostcError } from "../../runtime/errors.js";
import type { Plan } from "../../runtime/physical.js";
import type { ModelInfo } from "../../runtime/planner.js";
import { writeSql } from "../../sql/index.js";
import { compareAnswers, type Comparison } from "../answers/index.js";
import { preorder } from "../nodes.js";
import { type RunSettings, Session, unplannedSql } from "../session.js";
import { type LoadedVariant, variantFor, withMore } from "../variant.js";
import { Describer } from "../view/describe.js";
import { logicalOutline, physicalOutline } from "../view/outline.js";
import { isOperatorRule, KIND_OF_RULE, ruleNamed } from "../view/rules.js";
import { planTree } from "../view/tree.js";
import { type BoundQuery, eachQuery, failed, type Job, succeeded } from "../workload.js";
import { type Case, type PlansFile, type Stage, withPlans, type Word } from "./file.js";

export interface TestRequest extends Omit<Job, "queries"> {
  readonly files: readonly PlansFile[];

  /** Writes the present plans into the cases that pass all their other checks. */
  readonly update?: boolean | undefined;
  /** Checks that each plan gives its query's rows. */
  readonly run?: RunSettings | undefined;
}

export interface CaseResult {
  readonly case: Case;
  /** Checks that failed, and what kept the case from running. */
  readonly errors: readonly CostcError[];
  /** The plans that are not as the file has them. */
  readonly changes: readonly PlanChange[];
  readonly updated: boolean;
}

export interface PlanChange {
  readonly stage: Stage;
  readonly expected: readonly string[];
  readonly actual: readonly string[];
}

export const passed = ({ errors, changes, updated }: CaseResult): boolean =>
  updated || errors.length + changes.length === 0;

/** Plans the query of each case, and holds the plan against what the case says of it. */
export async function testPlans(request: TestRequest): Promise<CaseResult[]> {
  const model = await variantFor(request);
  const session = request.run && new Session(request.run, request.signal);
  const warnings = new Set<string>();
  const results: CaseResult[] = [];
  const total = request.files.flatMap(({ cases }) => cases).length;
  for (const file of request.files) {
    const updates = new Map<Case, Case["plans"]>();
    for (const each of file.cases) {
      request.onProgress?.(`testing ${each.name} (${results.length + 1} of ${total})`);
      // Only a physical plan depends on the statistics that the warnings are about.
      const isCosted = each.plans.has("physical") || each.words.uses.length > 0;
      const onWarning = (text: string): void => void (isCosted && warnings.add(text));
      const workload = { ...request, queries: [each], onWarning, onProgress: undefined };
      const entries = await eachQuery(workload, [model.planner], "testing", async (query) =>
        checkCase(each, file, query, await variantOf(each, model, file), request, session),
      );
      if (request.signal?.aborted) break;
      const errors = entries.flatMap((entry) => (failed(entry) ? entry.error : entry.errors));
      if (entries.length !== 1 && errors.length === 0)
        errors.push(new CostcError(`a case has one query, and this one has ${entries.length}`));
      const [{ plans = each.plans, changes = [] } = {}] = succeeded(entries);
      const updated = request.update === true && errors.length === 0 && changes.length > 0;
      if (updated) updates.set(each, plans);
      results.push({ case: each, errors, changes, updated });
    }
    if (updates.size > 0) await writeText(file.path, withPlans(file, updates));
  }
  for (const warning of warnings) request.onWarning?.(warning);
  return results;
}

async function checkCase(
  each: Case,
  file: PlansFile,
  query: BoundQuery,
  { planner, variant }: LoadedVariant,
  request: TestRequest,
  session: Session | undefined,
): Promise<Pick<Case, "plans"> & Pick<CaseResult, "errors" | "changes">> {
  const plan = planner.plan(query.bound, { ...variant, trace: true });
  const outlineOf = (stage: Stage): string[] =>
    stage === "physical"
      ? physicalOutline(planTree(plan))
      : logicalOutline(planner.rewrite(query.bound, variant).root, new Describer(plan));
  const plans = new Map(stagesOf(each, request.update).map((stage) => [stage, outlineOf(stage)]));
  const changes = [...plans].flatMap(([stage, actual]) => {
    const expected = each.plans.get(stage) ?? [];
    return expected.join("\n") === actual.join("\n") ? [] : [{ stage, expected, actual }];
  });
  const errors = unmetLines(each, plan, planner.model, file);
  const difference = session && (await differentRows(session, query, plan));
  if (difference)
    errors.push(new CostcError(`its plan (B) gives other rows than the query (A): ${difference}`));
  return { plans, errors, changes };
}

async function variantOf({ words }: Case, model: LoadedVariant, file: PlansFile): Promise<LoadedVariant> {
  let variant = model;
  for (const { text, place } of words.with) {
    variant = await withMore(variant, text).catch((error: unknown) => {
      if (!(error instanceof CostcError)) throw error;
      throw new CostcError(error.message, { place, source: file.text, help: error.help });
    });
  }
  return variant;
}

/** The plans that a case pins. An empty `----` asks for both, and so, on an update, does a case that says nothing. */
function stagesOf({ plans, words }: Case, update = false): readonly Stage[] {
  const saysNothing = plans.size + words.fires.length + words.never.length + words.uses.length === 0;
  const isEmpty = plans.get("rewritten")?.length === 0;
  return isEmpty || (saysNothing && update) ? ["rewritten", "physical"] : [...plans.keys()];
}

function unmetLines(
  { words }: Case,
  plan: Plan,
  model: ModelInfo,
  { text: source }: PlansFile,
): CostcError[] {
  const present = new Set([
    ...plan.trace.map(({ rule }) => rule),
    ...preorder(plan.root).map(({ operator }) => operator),
  ]);
  const unmet = (label: "fires" | "never" | "uses", { text: name, place }: Word): CostcError[] => {
    const rule = ruleNamed(model, name, { place, source });
    const isOperator = isOperatorRule(rule);
    if (label === (isOperator ? "fires" : "uses")) {
      const help = `name it after \`${isOperator ? "uses" : "fires"}:\``;
      throw new CostcError(`${name} is ${KIND_OF_RULE[rule.kind]}`, { place, source, help });
    }
    if (present.has(name) === (label !== "never")) return [];
    const message =
      label === "never"
        ? `${name} ${isOperator ? "is in the plan" : "fired"}`
        : `${name} ${isOperator ? "is not in the plan" : "did not fire"}`;
    return [new CostcError(message, { place })];
  };
  return (["fires", "never", "uses"] as const).flatMap((label) =>
    words[label].flatMap((word) => unmet(label, word)),
  );
}

async function differentRows(session: Session, query: BoundQuery, plan: Plan): Promise<string | undefined> {
  const { target } = session.engine;
  const [own, planned] = [unplannedSql(query, target), writeSql(plan.query, { target })];
  const compare = (a: RunOptions, b: RunOptions): Promise<Comparison> =>
    session.use((engine) =>
      compareAnswers(engine, query.bound, [
        { sql: own, options: a },
        { sql: planned, options: b },
      ]),
    );
  const written = { ...session.limits, mode: "written" } as const;
  const { difference } = await compare(session.limits, session.pinned).catch((error: unknown) => {
    // The engine's optimizer may move an expression to where it fails, which is no fault of the plan.
    if (isRefusal(error)) return compare(written, written);
    throw error;
  });
  return difference;
}
