"use strict";
// The decisions that states.py packed. A decision is its place in these arrays.
const data = JSON.parse(document.getElementById("data").textContent);
const WHOLE = 10000;
const UNSET = "–";

function unpack([kind, text]) {
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let place = 0; place < raw.length; place++) bytes[place] = raw.charCodeAt(place);
  return new globalThis[kind + "Array"](bytes.buffer);
}

const variables = data.variables.map(({ name, values, codes }) => ({
  name,
  values: [UNSET, ...values],
  codes: unpack(codes),
}));
for (const variable of variables) variable.least = variable.codes.includes(0) ? 0 : 1;

const values = unpack(data.value);
const bounds = data.bounds?.map(unpack);
const sides = data.sides.map((side) => {
  const menus = side.menus.map(([player, ...moves]) => ({ player, moves }));
  const menu = unpack(side.menu);
  const begin = new Uint32Array(data.count + 1);
  menu.forEach((number, decision) => (begin[decision + 1] = begin[decision] + menus[number].moves.length));
  return { menus, menu, begin, chances: unpack(side.chances) };
});

function valueText(steps) {
  if (Math.abs(steps) === data.unbounded) return steps < 0 ? "-∞" : "∞";
  return String(Number(`${steps}e${data.exponent}`));
}

function valueAt(decision) {
  if (!bounds || bounds[0][decision] === bounds[1][decision]) return valueText(values[decision]);
  return `from ${valueText(bounds[0][decision])} to ${valueText(bounds[1][decision])} (approximate)`;
}

// A chance's code is 0 for never, WHOLE + 2 for always, and otherwise 1 more than its hundredths of a percent.
function percent(code) {
  return (100 * Math.min(Math.max(code - 1, 0), WHOLE)) / WHOLE;
}

function chanceText(code) {
  return code === 1 ? "<0.01%" : code === WHOLE + 1 ? ">99.99%" : percent(code).toFixed(2) + "%";
}

// The first decision that has the most of the wanted codes, by variable. It must have that of `needed`.
function nearest(wanted, needed) {
  let best = { decision: 0, misses: Infinity };
  for (let decision = 0; decision < data.count && best.misses; decision++) {
    if (needed && needed.codes[decision] !== wanted.get(needed)) continue;
    let misses = 0;
    for (const [variable, code] of wanted) misses += variable.codes[decision] !== code;
    if (misses < best.misses) best = { decision, misses };
  }
  return best;
}

// The decisions that differ from this one only in the axes.
function slice(decision, axes) {
  const fixed = variables.filter((variable) => !axes.includes(variable));
  const found = [];
  for (let other = 0; other < data.count; other++) {
    if (fixed.every(({ codes }) => codes[other] === codes[decision])) found.push(other);
  }
  return found;
}

function stateText(decision, shown = variables) {
  const set = shown.filter(({ codes }) => codes[decision]);
  return set.map(({ name, values, codes }) => `${name} = ${values[codes[decision]]}`).join(", ");
}
