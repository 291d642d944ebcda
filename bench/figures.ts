export interface Figure {
  readonly measure: string;
  readonly result: string;
  /** Absent for a figure that is only context. */
  readonly target?: { readonly text: string; readonly isMet: boolean };
}

export const figure = (
  measure: string,
  result: string,
  target?: string,
  isMet = false,
): Figure => ({
  measure,
  result,
  target: target === undefined ? undefined : { text: target, isMet },
});

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export const whole = (value: number): string => Math.round(value).toLocaleString('en');
export const times = (value: number): string => `${value.toFixed(2)}×`;

export const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;

export const row = ({ measure, result, target }: Figure): string =>
  `| ${measure} | ${result} | ${target?.text ?? ''} | ${target ? (target.isMet ? 'met' : 'MISSED') : ''} |`;
