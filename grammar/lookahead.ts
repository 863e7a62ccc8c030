import { type ILookaheadStrategy, LLkLookaheadStrategy } from "chevrotain";

const eager = new LLkLookaheadStrategy({ maxLookahead: 1 });

/** Chevrotain's own lookahead, worked out for each choice when it is first met. A small file meets few of them. */
export const lazyLookahead: ILookaheadStrategy = {
  validate: () => [],
  buildLookaheadForAlternation: (choice) => atFirstCall(() => eager.buildLookaheadForAlternation(choice)),
  buildLookaheadForOptional: (choice) => atFirstCall(() => eager.buildLookaheadForOptional(choice)),
};

function atFirstCall<Argument, Result>(
  make: () => (argument?: Argument) => Result,
): (argument?: Argument) => Result {
  let made: ((argument?: Argument) => Result) | undefined;
  return function (this: unknown, argument) {
    return (made ??= make()).call(this, argument);
  };
}
