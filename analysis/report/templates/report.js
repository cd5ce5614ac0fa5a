"use strict";

// A heading sorts its column up, then down, then restores the study's order. Empty cells always come last.
const collator = new Intl.Collator("en", { numeric: true });

function compareCells(a, b, direction) {
  const rank = (cell) => (cell.dataset.value !== undefined ? 0 : cell.textContent ? 1 : 2);
  if (rank(a) !== rank(b)) {
    return rank(a) - rank(b);
  }
  const order = rank(a) === 0 ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  return direction === "ascending" ? order : -order;
}

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const direction = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      const rows = [...original];
      if (direction) {
        heading.setAttribute("aria-sort", direction);
        rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], direction));
      }
      body.replaceChildren();
      rows.forEach((row) => body.append(row));
    });
  });
}
