// Arithmetic on lists of numbers. A copy that is changed in place keeps its doubles unboxed, which `map` does not.

/** `list.map(f)`, whose array would start out as one of integers, and be converted each time. */
export function numbersOf<T>(
  list: readonly T[],
  f: (element: T, index: number) => number,
): readonly number[] {
  if (list.length === 1) return [f(list[0] as T, 0)];
  const result: number[] = [];
  for (let i = 0; i < list.length; i++) result.push(f(list[i] as T, i));
  return result;
}

export function scaledBy(numbers: readonly number[], factor: number): readonly number[] {
  const result = numbers.slice();
  for (let i = 0; i < result.length; i++) result[i] = (result[i] as number) * factor;
  return result;
}

export function timesEach(numbers: readonly number[], factors: readonly number[]): readonly number[] {
  const result = numbers.slice();
  for (let i = 0; i < result.length; i++)
    result[i] = i < factors.length ? (result[i] as number) * (factors[i] as number) : 0;
  return result;
}

export function overEach(numbers: readonly number[], divisors: readonly number[]): readonly number[] {
  const result = numbers.slice();
  for (let i = 0; i < result.length; i++) {
    const divisor = i < divisors.length ? (divisors[i] as number) : 0;
    result[i] = divisor === 0 ? 0 : (result[i] as number) / divisor;
  }
  return result;
}
