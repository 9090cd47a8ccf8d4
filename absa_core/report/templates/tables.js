// Sort the segments by a column, highest first, and the other way at a second click.
"use strict";

for (const button of document.querySelectorAll("#segment-table thead button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const body = heading.closest("table").tBodies[0];
    const descending = heading.ariaSort !== "descending";
    const value = (row) => Number(row.cells[heading.cellIndex].dataset.sort);
    // Thin samples stay last either way.
    const last = (row) => row.cells[heading.cellIndex].classList.contains("thin");
    const order = (a, b) => last(a) - last(b) || (descending ? value(b) - value(a) : value(a) - value(b));
    body.append(...[...body.rows].sort(order));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
  });
}
