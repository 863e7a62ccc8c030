import { fcnnlsVector } from "ml-fcnnls";
import { Matrix, solve } from "ml-matrix";
import { mean, sum } from "simple-statistics";

/** One measured time, which the model puts at `constant + slopes · params`. */
export interface Equation {
  readonly slopes: readonly number[];
  readonly constant: number;
  readonly measured: number;
}

export type Finding =
  | { readonly kind: "fitted"; readonly value: number; readonly standardError: number }
  /** Nothing that was measured depends on it. */
  | { readonly kind: "unused" }
  /** It moves the predictions just as these others do, by their indexes. */
  | { readonly kind: "confounded"; readonly others: readonly number[] }
  | { readonly kind: "noisy" };

/** A param is confounded if the others can imitate all but this share of its effect. */
const LEAST_OWN_EFFECT = 0.02;
const REWEIGHTINGS = 8;

const dot = (x: readonly number[], y: readonly number[]): number =>
  x.reduce((s, v, i) => s + v * (y[i] ?? 0), 0);

/**
 * Non-negative least squares. Timing noise grows with the time, so each equation is weighed by its own
 * prediction, down to a floor below which a clock says little. `current` gives the scale of a useless answer.
 */
export function fit(equations: readonly Equation[], current: readonly number[]): Finding[] {
  const used = [...current.keys()].filter((j) => equations.some(({ slopes }) => slopes[j]));
  const floor = mean(equations.map((equation) => equation.measured)) / 10;
  if (used.length === 0 || !(floor > 0)) return current.map(() => ({ kind: "unused" }));

  let expected = equations.map((equation) => equation.measured);
  let system = weigh(equations, used, expected, floor);
  let solution: number[] = [];
  for (let round = 0; round < REWEIGHTINGS; round++) {
    system = weigh(equations, used, expected, floor);
    solution = nonNegative(system.columns, system.target);
    const values = solution.map((x, k) => x / (system.norms[k] ?? 1));
    // Halfway steps keep the weights from swinging.
    expected = equations.map(({ slopes, constant }, i) => {
      const own = used.map((j) => slopes[j] ?? 0);
      const predicted = Math.max(0, constant + dot(values, own));
      return (predicted + (expected[i] ?? 0)) / 2;
    });
  }

  const { columns, norms, target } = system;
  const residuals = target.map(
    (y, i) => y - sum(columns.map((column, k) => (solution[k] ?? 0) * (column[i] ?? 0))),
  );
  const noise = Math.sqrt(dot(residuals, residuals) / Math.max(1, equations.length - used.length));
  return current.map((before, j): Finding => {
    const k = used.indexOf(j);
    if (k < 0) return { kind: "unused" };
    const { own, imitators } = ownEffect(columns, k);
    if (own < LEAST_OWN_EFFECT)
      return { kind: "confounded", others: used.filter((_, i) => imitators.includes(i)) };
    const [value, standardError] = [(solution[k] ?? 0) / (norms[k] ?? 1), noise / own / (norms[k] ?? 1)];
    // An answer is worth having if it differs from zero, or from what the model now says.
    const informative = Math.max(value, Math.abs(value - before)) > 2 * standardError;
    return informative ? { kind: "fitted", value, standardError } : { kind: "noisy" };
  });
}

/** Below this share of the costs, the part that no param moves says too little about the scale. */
const LEAST_ANCHOR = 0.1;

/**
 * The time of one unit of cost, under the `current` params and under the best ones. The last param is the overhead.
 * Where params make up all of the cost, any scale fits as well as another. It then stays as it is, so that the params
 * which are left alone keep their proportion to those that are fitted.
 */
export function fitScale(
  equations: readonly Equation[],
  current: readonly number[],
): { before: number; after: number } {
  const costOf = ({ slopes, constant }: Equation): number => constant + dot(slopes, current);
  const scaleBy = (slopesOf: (equation: Equation) => number[]): number | undefined => {
    const scaled = equations.map((equation) => ({ ...equation, slopes: slopesOf(equation), constant: 0 }));
    const [found] = fit(scaled, scaled[0]?.slopes.map(() => 0) ?? []);
    return found?.kind === "fitted" ? found.value : undefined;
  };
  const costs = sum(equations.map(costOf));
  const before =
    scaleBy((equation) => [costOf(equation), 1]) ??
    (sum(equations.map(({ measured }) => measured)) / (costs || 1) || 1);
  const isAnchored = sum(equations.map(({ constant }) => constant)) > LEAST_ANCHOR * costs;
  return {
    before,
    after: (isAnchored && scaleBy(({ constant, slopes }) => [constant, ...slopes])) || before,
  };
}

interface System {
  /** Of length 1, since params differ by orders of magnitude. */
  readonly columns: readonly number[][];
  readonly norms: readonly number[];
  readonly target: readonly number[];
}

function weigh(
  equations: readonly Equation[],
  used: readonly number[],
  expected: readonly number[],
  floor: number,
): System {
  const weights = expected.map((time) => 1 / (time + floor));
  const raw = used.map((j) => equations.map(({ slopes }, i) => (slopes[j] ?? 0) * (weights[i] ?? 0)));
  const norms = raw.map((column) => Math.sqrt(dot(column, column)));
  return {
    columns: raw.map((column, k) => column.map((x) => x / (norms[k] ?? 1))),
    norms,
    target: equations.map(({ measured, constant }, i) => (measured - constant) * (weights[i] ?? 0)),
  };
}

function nonNegative(columns: readonly number[][], target: readonly number[]): number[] {
  // A faint ridge gives confounded params a single answer, without which the solver may not settle.
  const ridge = columns.map((_, k) => columns.map((__, i) => (i === k ? 1e-4 : 0)));
  const rows = [...new Matrix([...columns]).transpose().to2DArray(), ...ridge];
  const options = { maxIterations: 100 * columns.length, gradientTolerance: 1e-7 };
  return fcnnlsVector(rows, [...target, ...ridge.map(() => 0)], options).K.to1DArray();
}

/** What is left of column `k` once the others have imitated it, and which of them took part. */
function ownEffect(columns: readonly number[][], k: number): { own: number; imitators: number[] } {
  const column = columns[k] ?? [];
  const others = [...columns.keys()].filter((i) => i !== k);
  if (others.length === 0) return { own: 1, imitators: [] };
  const basis = others.map((i) => columns[i] ?? []);
  const gram = basis.map((x, i) => basis.map((y, j) => dot(x, y) + (i === j ? 1e-10 : 0)));
  const shares = solve(new Matrix(gram), Matrix.columnVector(basis.map((x) => dot(x, column)))).to1DArray();
  const left = column.map((x, row) => x - sum(basis.map((other, i) => (shares[i] ?? 0) * (other[row] ?? 0))));
  return {
    own: Math.sqrt(dot(left, left)),
    imitators: others.filter((_, i) => Math.abs(shares[i] ?? 0) > 0.05),
  };
}
