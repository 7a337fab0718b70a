// The chart. The panel follows the pointer until a click, Enter or an arrow pins a cell.

const MOVES = {
  ArrowLeft: (row, column) => [row, column - 1],
  ArrowRight: (row, column) => [row, column + 1],
  ArrowUp: (row, column) => [row - 1, column],
  ArrowDown: (row, column) => [row + 1, column],
  Home: (row) => [row, 0],
  End: (row, column, last) => [row, last],
};
const DOUBLE_TAP_PIXELS = 10;
const DOUBLE_TAP_MILLISECONDS = 400;
const EMPTY_PANEL = { headline: "", values: [], verdict: "" };

let cells = []; // The elements, in the order of `game.cells`
let shown = null; // The cell that the panel describes
let pinned = null;
let lastClick = null; // Where and when it was, if it pinned a cell or closed the panel

// Take up the cells that are now on the page.
function startChart() {
  cells = [...element("blocks").querySelectorAll("td")];
  for (const cell of cells) {
    cell.addEventListener("pointermove", (event) => followPointer(cell, event));
    cell.addEventListener("focus", () => followFocus(cell));
    cell.addEventListener("keydown", (event) => handleKey(cell, event));
  }
  for (const block of element("blocks").querySelectorAll("table")) makeTabStop(block.querySelector("td"));
  startJumps();
  pin(null);
}

// On a phone, each section of the chart has a button that jumps to it.
function startJumps() {
  const sections = element("blocks").querySelectorAll("section");
  element("blocks").querySelectorAll("nav button").forEach((button, at) => {
    button.addEventListener("click", () => sections[at].scrollIntoView());
  });
}

// Fill the panel with a cell's values, or empty it for null.
function show(cell) {
  shown?.classList.remove("shown");
  shown = cell;
  shown?.classList.add("shown");
  const { headline, values, verdict, was } = game.cells[cells.indexOf(cell)] ?? EMPTY_PANEL;
  element("hint").hidden = cell !== null;
  element("headline").textContent = headline;
  element("verdict").textContent = verdict;
  element("was").textContent = was ? `In the other game: ${was}.` : "";
  element("values").hidden = values.length === 0;
  const body = element("values").tBodies[0];
  body.replaceChildren();
  for (const figures of values) {
    const row = body.insertRow();
    for (const figure of figures) row.insertCell().textContent = figure;
  }
  element("details").scrollTop = 0;
}

// Keep the panel on a cell, or let it go for null.
function pin(cell) {
  pinned?.classList.remove("pinned");
  pinned = cell;
  pinned?.classList.add("pinned");
  element("close").hidden = cell === null;
  show(cell);
}

function togglePin(cell) {
  if (cell === pinned) return pin(null);
  pin(cell);
  uncover(cell);
}

// Unpin the cell, and give it the focus that the panel had.
function closePanel() {
  const cell = pinned;
  pin(null);
  cell?.focus({ preventScroll: true });
}

// In a narrow window the panel rises over the chart. Scroll so that the cell is clear of it.
function uncover(cell) {
  const box = cell.getBoundingClientRect();
  const panel = element("details").getBoundingClientRect();
  const isBeside = box.right <= panel.left || box.left >= panel.right;
  if (!isBeside && box.bottom > panel.top) scrollBy(0, box.bottom - panel.top + 8);
}

function followPointer(cell, event) {
  if (event.pointerType !== "touch" && !pinned && cell !== shown) show(cell);
}

function handleClick(event) {
  if (repeatsLastClick(event)) {
    // The first click scrolled the chart or moved the panel, so this one could land on anything.
    event.preventDefault();
    event.stopPropagation();
    if (!lastClick.closedPanel) pin(lastClick.cell);
    lastClick.cell.focus({ preventScroll: true });
    return;
  }
  const spot = { x: event.x, y: event.y, time: event.timeStamp };
  if (event.target === element("close")) {
    const cell = pinned;
    closePanel();
    lastClick = { ...spot, cell, closedPanel: true, scrollY };
  } else if (cells.includes(event.target)) {
    lastClick = { ...spot, cell: event.target, closedPanel: false };
    togglePin(event.target);
  } else {
    lastClick = null;
  }
}

// Whether this is the second half of a double click or a double tap.
function repeatsLastClick(event) {
  const isByKeyboard = event.detail === 0;
  if (!lastClick || isByKeyboard) return false;
  const isSameSpot = Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_TAP_PIXELS;
  // A browser may count each tap as a first click.
  const isQuick = event.timeStamp - lastClick.time < DOUBLE_TAP_MILLISECONDS;
  const justClosed = lastClick.closedPanel && isQuick && lastClick.scrollY === scrollY;
  return isSameSpot && (event.detail > 1 || justClosed);
}

// Tab only points, so that a pin stays while the keyboard goes elsewhere.
function followFocus(cell) {
  makeTabStop(cell);
  if (!pinned) show(cell);
  if (cell.matches(":focus-visible")) uncover(cell); // A pointer's cell must stay put until its click.
}

// Each block is one stop for Tab, at the cell that was visited last.
function makeTabStop(cell) {
  for (const other of cell.closest("table").querySelectorAll("td")) other.tabIndex = -1;
  cell.tabIndex = 0;
}

function handleKey(cell, event) {
  if (hasModifier(event)) return;
  if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    togglePin(cell);
  } else if (event.key in MOVES) {
    event.preventDefault();
    move(cell, MOVES[event.key]);
  }
}

// Move the pin by one of MOVES. Up and down run on into the next block, which may have fewer columns.
function move(cell, destination) {
  const rows = [...element("blocks").querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("td")]);
  const from = rows.findIndex((row) => row.includes(cell));
  const [row, column] = destination(from, rows[from].indexOf(cell), rows[from].length - 1);
  const next = rows[row]?.[Math.min(column, rows[row].length - 1)] ?? cell;
  next.focus();
  if (next !== pinned) togglePin(next);
}

addEventListener("click", handleClick, { capture: true });
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (element("details").contains(document.activeElement)) closePanel();
  else pin(null);
});
element("by-margin").addEventListener("change", (event) => {
  document.body.classList.toggle("by-margin", event.target.checked);
});
startChart();
