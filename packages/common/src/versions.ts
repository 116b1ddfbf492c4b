/** Something whose results are kept: a kind of step, or one method that such a step can use. */
export interface Versioned {
  /** Raise this whenever equal inputs and settings would give other results than before. It is 1 at first. */
  version?: number;
  /** What the latest version changed, for a user whose finished runs must run again. */
  changed?: string;
}
