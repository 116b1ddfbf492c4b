/** Glued to a word's last character, so that word-final pieces are symbols of their own. */
export const END_OF_WORD = "</w>";

export type Merge = readonly [left: string, right: string];
