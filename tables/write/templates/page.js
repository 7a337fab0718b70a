// What the scripts share. They are joined into one, which starts with this.
"use strict";

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);

// The game that is on show: `cells` for the panel, and `questions`, `shoe` and `notes` for practice.
let game = data;

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function hasModifier(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

// The forms only group radio buttons, but Enter would send them.
addEventListener("submit", (event) => event.preventDefault());
