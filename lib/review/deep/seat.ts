/** One reviewer's place in a review, as far as the report needs to know it. */
export interface Seat {
  /** Its parts are `<review>#<name>-<number>`. */
  readonly name: string;
  /** The built-in or standalone reviewer. */
  readonly reviewer: string;
  readonly extensions: readonly string[];
  readonly share: number;
}
