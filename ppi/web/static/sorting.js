// Sorting a table by its headings. What is unknown stays last in either direction.

const alphabet = new Intl.Collator(undefined, { numeric: true });

export function sortOnClick(table) {
  for (const button of table.querySelectorAll("[data-sort]")) {
    button.addEventListener("click", () => sort(table, button.closest("th"), button.dataset.sort));
  }
}

function sort(table, heading, kind) {
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : kind === "text";
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const compare = kind === "text" ? alphabet.compare : (one, other) => one - other;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.value ?? cell.textContent.trim() };
  });
  keyed.sort((one, other) => {
    if (!one.key || !other.key) return !one.key - !other.key;
    return compare(one.key, other.key) * (ascending ? 1 : -1);
  });
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}
