/**
 * Return a string that identifies a page among all the open packs, for use as a map's key.
 * @param {PageKey} page
 */
export const pageId = ({ pack, index }) => `${index} ${pack}`;
