// Sorts the card table by a column. Cells with no figure stay at the bottom either way.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    heading.querySelector("button")?.addEventListener("click", () => {
      const order = heading.getAttribute("aria-sort");
      const rising = order ? order === "descending" : column === 0;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      const key = (row) => row.cells[column].dataset.sort;
      const compare = column === 0 ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
      const rows = [...body.rows];
      rows.sort((a, b) => (key(a) && key(b) ? compare(key(a), key(b)) * (rising ? 1 : -1) : !key(a) - !key(b)));
      body.append(...rows);
    });
  });
}
