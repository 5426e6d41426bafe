/** Places an HTML element on a page, in perspective. */

/**
 * Return the CSS transform that maps a box to a quadrilateral, with its origin at the top left.
 * @param {Point} size of the box
 * @param {Point[]} quad clockwise from the top left
 * @returns {string?} null if the quadrilateral is mirrored or not convex
 */
export function cssPerspectiveTransform([width, height], [[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sumX, sumY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  // The perspective terms: the relative extra depth at the far ends of the top and left sides.
  const across = (sumX * (y3 - y2) - sumY * (x3 - x2)) / determinant;
  const down = (sumY * (x1 - x2) - sumX * (y1 - y2)) / determinant;
  if (!(determinant < 0 && Math.min(across, down, across + down) > -1)) return null;
  const columns = [
    [x1 - x0 + across * x1, y1 - y0 + across * y1, 0, across].map((value) => value / width),
    [x3 - x0 + down * x3, y3 - y0 + down * y3, 0, down].map((value) => value / height),
    [0, 0, 1, 0],
    [x0, y0, 0, 1],
  ];
  return `matrix3d(${columns.join()})`;
}
