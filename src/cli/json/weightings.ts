import type { Calibration } from "../../lab/calibrate/index.js";
import type { TuneReport } from "../../lab/tune/index.js";

export function calibrationJson({ model, params, ...rest }: Calibration): object {
  return {
    model: model.label,
    params: params.map(({ param, ...fit }) => ({ name: param.name, ...fit })),
    ...rest,
  };
}

export function tuneJson({ model, params, failures, ...rest }: TuneReport): object {
  return {
    model: model.label,
    ...rest,
    params: params.map(({ axis, ms, ...values }) => ({
      name: axis.param.name,
      ...values,
      values: axis.values,
      ms,
    })),
    failures: failures.map(({ query, error }) => ({ query, error: error.message })),
  };
}
