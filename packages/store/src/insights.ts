/* The files in which a run's translate or inflect step shows what its model has learnt. */

/** A list of `PlacedForm`. */
export const PLACES_FILE = "places.json";
/** A list of `DescribedWord`. */
export const ATTRIBUTES_FILE = "attributes.json";
/** A list of words. Each is a list of forms: with the word's own features, then with each one switched. */
export const VARIANTS_FILE = "variants.json";

/** Where a form's lemma vector lies in a plane. */
export type PlacedForm = [lemma: string, pos: string, x: number, y: number];

export interface DescribedWord {
  word: string;
  /** The right ones. */
  attributes: string[];
  /** The predicted ones, from 0 to 1. */
  values: Record<string, number>;
}
