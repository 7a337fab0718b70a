// A sweep's controls. Each change shows another game, and rings the cells in which it differs.
// The controls only write the address, as in `#decks=6&held.decks=1`, and the page follows that.

const MOST_NAMED = 6; // Changed cells that are named, as well as ringed
const HELD = "held.";
const controls = [...element("controls").querySelectorAll("fieldset")].map((fieldset) => ({
  caption: fieldset.querySelector("legend").textContent,
  menu: fieldset.querySelector("select"),
  radios: [...fieldset.querySelectorAll("input")],
}));

// A game's place in the sweep is a list with, for each control, the index of its value.
let currentPlace = null;
let previousPlace = null; // The game that was shown before, which is compared with unless one is held

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

// Read a place from the address. A rule that it does not give has its first value.
function placeIn(fields, prefix = "") {
  const indexOfValue = ({ menu, radios }) => radios.findIndex(({ value }) => value === fields.get(prefix + menu.name));
  return controls.map((control) => Math.max(0, indexOfValue(control)));
}

function heldPlaceIn(fields) {
  return [...fields.keys()].some((name) => name.startsWith(HELD)) ? placeIn(fields, HELD) : null;
}

function fieldsOf(place, prefix = "") {
  return controls.map(({ menu, radios }, rule) => [prefix + menu.name, radios[place[rule]].value]);
}

function goTo(place, held) {
  location.hash = new URLSearchParams([...fieldsOf(place), ...(held ? fieldsOf(held, HELD) : [])]);
}

// The games are listed with the last rule varying fastest.
function gameIndex(place) {
  return place.reduce((index, value, rule) => index * controls[rule].radios.length + value, 0);
}

async function unpack(place) {
  const bytes = Uint8Array.from(atob(data.packed[gameIndex(place)]), (char) => char.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

async function followAddress() {
  const hash = location.hash;
  const place = placeIn(address());
  const held = heldPlaceIn(address());
  controls.forEach(({ menu, radios }, rule) => {
    menu.selectedIndex = place[rule];
    radios[place[rule]].checked = true;
  });
  element("hold").checked = held !== null;
  const isNew = currentPlace === null || gameIndex(place) !== gameIndex(currentPlace);
  const previous = isNew ? currentPlace : previousPlace;
  const otherPlace = held ?? previous;
  const [chosen, other] = await Promise.all([unpack(place), otherPlace && unpack(otherPlace)]);
  if (hash !== location.hash) return; // A later change has overtaken this.

  currentPlace = place;
  previousPlace = previous;
  showGame(chosen, other);
  const changes = other ? summarizeChanges(other, differingRules(otherPlace)) : "Change a rule, and the cells that change are ringed.";
  element("changes").textContent = warnOfUnknownFields(address()) + changes;
}

function showGame(chosen, other) {
  const wasPinned = game.cells[cells.indexOf(pinned)];
  const isAnotherGame = chosen.rules !== game.rules;
  game = chosen;
  for (const [id, markup] of Object.entries(game.slots)) element(id).innerHTML = markup;
  document.title = `${element("heading").textContent}: ${game.rules}`;
  startChart();
  if (isAnotherGame) startPractice();
  if (other) markChanges(other);
  if (wasPinned) pin(cells[cellIndex(game, wasPinned.rows[0], wasPinned.upcard)] ?? null);
}

// A bookmark may be older than the page, and name a game that it lacks.
function warnOfUnknownFields(fields) {
  const isKnown = ([name, value]) =>
    controls.some(({ radios }) => radios.some((radio) => radio.name === name.replace(HELD, "") && radio.value === value));
  const unknown = [...fields].filter((field) => !isKnown(field)).map((field) => field.join("="));
  return unknown.length ? `This page has no game with ${unknown.join(", ")}. ` : "";
}

function cellIndex(anyGame, row, upcard) {
  return anyGame.cells.findIndex((cell) => cell.upcard === upcard && cell.rows.includes(row));
}

// What a game's chart says for a row, even one that it leaves out for having nothing to add.
function playIn(other, row, upcard) {
  const cell = other.cells[cellIndex(other, row, upcard)];
  if (cell) return cell.words;
  if (row.startsWith("doubled")) return "stand";
  if (row.includes("-card")) return "as its total";
  return playIn(other, row.replace("free ", ""), upcard);
}

// Ring the cells that the other game plays differently.
function markChanges(other) {
  const otherColumns = columnsOf(other);
  game.cells.forEach((cell, at) => {
    if (!otherColumns.has(cell.upcard)) return;
    const row = cell.rows.find((each) => playIn(other, each, cell.upcard) !== cell.words);
    if (!row) return;
    cell.was = playIn(other, row, cell.upcard);
    cell.changedAt = `${row} v ${cell.upcard}`;
    cells[at].classList.add("changed");
    cells[at].ariaLabel += `, changed from ${cell.was}`;
  });
}

// The rules in which the game at a place differs from the one on show, as its controls name them.
function differingRules(place) {
  return controls.flatMap((control, rule) => {
    if (place[rule] === currentPlace[rule]) return [];
    return [`${control.caption}: ${control.radios[place[rule]].value}`];
  });
}

function summarizeChanges(other, rules) {
  if (rules.length === 0) return "This is the game that the others are compared with.";
  const names = game.cells.flatMap((cell) => cell.changedAt ?? []);
  const count = names.length ? plural(names.length, "cell") : "No cell";
  const named = names.length && names.length <= MOST_NAMED ? `: ${names.join(", ")}` : "";
  const from = `“${rules.join("; ")}” (${other.edge.toLowerCase()})`;
  const otherColumns = columnsOf(other);
  if (!game.cells.some((cell) => otherColumns.has(cell.upcard))) {
    return `No cell is compared with ${from}, whose chart has other columns.`;
  }
  const rows = rowsOf(game);
  const gone = [...rowsOf(other)].filter((row) => !rows.has(row)).length;
  const dropped = gone ? ` This game does without ${plural(gone, "row")} of that one.` : "";
  return `${count} changed from ${from}${named}.${dropped}`;
}

function columnsOf(anyGame) {
  return new Set(anyGame.cells.map((cell) => cell.upcard));
}

function rowsOf(anyGame) {
  return new Set(anyGame.cells.flatMap((cell) => cell.rows));
}

if (controls.length) {
  document.body.classList.add("sweep");
  element("comparison").hidden = false;
  element("controls").addEventListener("change", ({ target }) => {
    const fields = address();
    fields.set(target.name, target.value);
    goTo(placeIn(fields), heldPlaceIn(fields));
  });
  element("hold").addEventListener("change", ({ target }) => {
    const place = placeIn(address());
    goTo(place, target.checked ? place : null);
  });
  // Where the controls stay in view, the chart's own headings stop below them.
  new ResizeObserver(() => {
    document.body.style.setProperty("--controls-height", `${element("controls").offsetHeight}px`);
  }).observe(element("controls"));
  addEventListener("hashchange", followAddress);
  followAddress();
}
