import type { Settings } from "../../runtime/planner.js";
import type { Axis } from "../sweep/axis.js";

/** Every combination of some params' values. A point is a number, and the first param varies fastest. */
export class Grid {
  readonly size: number;
  private readonly strides: readonly number[];

  constructor(readonly axes: readonly Axis[]) {
    let size = 1;
    this.strides = axes.map(({ values }) => (size *= values.length) / values.length);
    this.size = size;
  }

  get points(): number[] {
    return Array.from({ length: this.size }, (_, point) => point);
  }

  stepsOf(point: number): number[] {
    return this.axes.map(({ values }, i) => Math.floor(point / (this.strides[i] as number)) % values.length);
  }

  pointAt(steps: readonly number[]): number {
    return steps.reduce((point, step, i) => point + step * (this.strides[i] as number), 0);
  }

  settingsAt(point: number): Settings {
    const steps = this.stepsOf(point);
    return Object.fromEntries(
      this.axes.map(({ param, values }, i) => [param.name, values[steps[i] as number] ?? 0]),
    );
  }

  /** The points that differ from this one in one param alone, in the order of its values. */
  line(point: number, axis: number): number[] {
    const steps = this.stepsOf(point);
    return (this.axes[axis]?.values ?? []).map((_, step) => this.pointAt(steps.with(axis, step)));
  }

  /** The next points along each range. `undefined` lies past an end. */
  neighbours(point: number): (number | undefined)[] {
    const steps = this.stepsOf(point);
    return this.axes.flatMap(({ values, scale }, i) =>
      (scale === "listed" ? [] : [-1, 1]).map((by) =>
        values[(steps[i] as number) + by] === undefined
          ? undefined
          : point + by * (this.strides[i] as number),
      ),
    );
  }

  /** The points of a grid with steps twice as long that lie around one of this grid's. */
  corners(point: number, coarse: Grid): number[] {
    let corners: number[][] = [[]];
    for (const [i, step] of this.stepsOf(point).entries()) {
      const around = this.axes[i]?.scale === "listed" ? [step] : [...new Set([step >> 1, (step + 1) >> 1])];
      corners = corners.flatMap((steps) => around.map((each) => [...steps, each]));
    }
    return corners.map((steps) => coarse.pointAt(steps));
  }

  /** The innermost point of the connected region around `start` whose points pass a test. */
  middleOf(start: number, isInside: (point: number) => boolean): number {
    const region = new Set([start]);
    for (const point of region)
      for (const next of this.neighbours(point)) if (next !== undefined && isInside(next)) region.add(next);

    // Removes the region's border again and again, and keeps the last layer.
    let core = [...region];
    for (let inner = core; inner.length > 0 && this.neighbours(start).length > 0;) {
      core = inner;
      const left = new Set(core);
      inner = core.filter((point) =>
        this.neighbours(point).every((next) => next !== undefined && left.has(next)),
      );
    }
    const all = core.map((point) => this.stepsOf(point));
    const centre = this.axes.map(
      (_, i) => all.reduce((sum, steps) => sum + (steps[i] as number), 0) / all.length,
    );
    const distances = all.map((steps) => Math.hypot(...steps.map((step, i) => step - (centre[i] as number))));
    return core[distances.indexOf(Math.min(...distances))] as number;
  }
}
