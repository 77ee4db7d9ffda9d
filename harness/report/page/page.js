// A click on a heading sorts its table. Cells with a number sort by it and come first, and empty
// cells stay last in either direction.
for (const th of document.querySelectorAll('th')) th.onclick = () => {
  const table = th.closest('table'), body = table.tBodies[0];
  const sign = th.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  const rank = cell => !cell.textContent ? 2 : cell.dataset.v ? 0 : 1;
  const rows = [...body.rows].sort((first, second) => {
    const a = first.cells[th.cellIndex], b = second.cells[th.cellIndex];
    return rank(a) - rank(b) || sign * (rank(a) === 0 ? a.dataset.v - b.dataset.v
      : a.textContent.localeCompare(b.textContent, 'en', {numeric: true}));
  });
  for (const other of th.parentNode.cells) other.removeAttribute('aria-sort');
  th.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  table.classList.add('sorted');
  body.append(...rows);
};

// A link to a section unfolds it. The browser's own search unfolds what it finds.
const unfoldTarget = () => document.querySelector(':target > details')?.setAttribute('open', '');
addEventListener('hashchange', unfoldTarget);
addEventListener('load', unfoldTarget);

// Paper cannot be unfolded, so everything is printed.
addEventListener('beforeprint', () => {
  const folded = document.querySelectorAll('details:not([open])');
  for (const details of folded) details.open = true;
  addEventListener('afterprint', () => folded.forEach(details => details.open = false), {once: true});
});
