// The look-up and the controls of the maps. What is chosen is kept in the address, so that it can be linked to.
const MOST_BARS = 40;
const byId = (id) => document.getElementById(id);
let current;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function fill(select, entries) {
  for (const [value, text] of entries) select.add(new Option(text, value));
  return select;
}

const moves = new Map();
for (const side of sides) {
  for (const { player, moves: own } of side.menus) {
    for (const move of own) moves.set(`${player}: ${move}`, { side, player, move });
  }
}

const settings = { across: byId("across"), up: byId("up"), move: byId("move") };
const names = variables.map(({ name }) => [name, name]);
fill(settings.across, names).value = variables[data.axes[0]].name;
fill(settings.up, [...names, ["", "nothing"]]).value = variables[data.axes[1]]?.name ?? "";
fill(settings.move, [...moves.keys()].map((key) => [key, key]));
for (const select of Object.values(settings)) select.onchange = () => choose(current);

for (const variable of variables) {
  variable.select = fill(element("select", ""), [...variable.values.entries()].slice(variable.least));
  variable.select.onchange = () => {
    const { decision, misses } = nearest(new Map(variables.map((each) => [each, Number(each.select.value)])), variable);
    choose(decision, misses);
  };
  byId("variables").append(element("label", "", variable.name, variable.select));
}

function bar(move, code) {
  const length = element("i", "");
  length.style.width = percent(code) + "%";
  const parts = [element("span", "", move), element("i", "", length), element("span", "", chanceText(code))];
  return element("div", code ? "gc-bar" : "gc-bar gc-unused", ...parts, element("span", ""));
}

function strategy(side) {
  const { player, moves: own } = side.menus[side.menu[current]];
  if (!own.length) return [];
  const chances = own.map((move, place) => [move, side.chances[side.begin[current] + place]]);
  const shown = own.length > MOST_BARS ? chances.filter(([, code]) => code) : chances;
  const unused = element("span", "gc-quiet", shown.length < own.length ? "unused moves are left out" : "");
  const bars = element("div", "gc-bars");
  for (const [move, code] of shown) bars.append(bar(move, code));
  return [element("div", "", element("p", "gc-player", player, unused), bars)];
}

function moveLayer() {
  const { side, player, move } = moves.get(settings.move.value);
  const places = side.menus.map((menu) => (menu.player === player ? menu.moves.indexOf(move) : -1));
  const number = (decision) => {
    const place = places[side.menu[decision]];
    return place < 0 ? undefined : side.chances[side.begin[decision] + place];
  };
  return { title: `How often ${player} plays ${move}`, ramp: MOVE_RAMP, number, text: chanceText, whole: [0, WHOLE + 2] };
}

function drawMaps() {
  const chosen = [settings.across, settings.up].map(({ value }) => variables.find(({ name }) => name === value));
  const axes = chosen[0] === chosen[1] ? [chosen[0]] : chosen;
  const view = { axes, decisions: slice(current, axes), current, choose };
  const title = data.measure + (bounds ? " (approximate)" : "");
  drawMap(byId("value-map"), { title, ramp: VALUE_RAMP, number: (each) => values[each], text: valueText }, view);
  drawMap(byId("move-map"), moveLayer(), view);
  const fixed = stateText(current, variables.filter((variable) => !axes.includes(variable)));
  byId("fixed").textContent = fixed && `With ${fixed}; change ${fixed.includes(", ") ? "these" : "it"} above.`;
}

// Where players take turns, a map of one player's move is blank at the other's decisions.
function followMover(decision) {
  const picking = sides.map((side) => side.menus[side.menu[decision]]).filter((menu) => menu.moves.length);
  const { player, move } = moves.get(settings.move.value);
  if (picking.some((menu) => menu.player === player)) return;
  const [{ player: mover, moves: own }] = picking;
  settings.move.value = `${mover}: ${own.includes(move) ? move : own[0]}`;
}

function show(decision, misses) {
  if (decision !== current) followMover(decision);
  current = decision;
  for (const variable of variables) variable.select.value = variable.codes[current];
  const absent = data.count < data.total ? "This page has no decision" : "Play never comes to a decision";
  Object.assign(byId("missing"), {
    hidden: !misses,
    textContent: misses ? `${absent} with those values. Here is one that has as many of them as any.` : "",
  });
  byId("state").textContent = `At ${stateText(current)}`;
  byId("value").textContent = `value ${valueAt(current)}`;
  byId("strategies").replaceChildren(...sides.flatMap(strategy));
  drawMaps();
}

function choose(decision, misses) {
  show(decision, misses);
  const address = new URLSearchParams(variables.map(({ name, values, codes }) => [name, values[codes[current]]]));
  for (const [name, select] of Object.entries(settings)) address.set("." + name, select.value);
  history.replaceState(null, "", "#" + address);
}

// As in #score=(4,0), or #score[1]=4&.across=held
function followAddress() {
  const plain = (text) => text.replace(/\s/g, "");
  const wanted = new Map();
  let unknown = 0;
  const want = (name, value) => {
    const variable = variables.find((each) => each.name === name);
    if (!variable && /^\(.+\)$/.test(value)) {
      value.slice(1, -1).split(",").forEach((item, place) => want(`${name}[${place + 1}]`, item));
    } else if (variable) {
      const exact = variable.values.indexOf(value);
      wanted.set(variable, exact < 0 ? variable.values.findIndex((each) => plain(each) === plain(value)) : exact);
    } else unknown++;
  };
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const select = name.startsWith(".") && settings[name.slice(1)];
    if (!select) want(name, value);
    else if ([...(select.options ?? [])].some((option) => option.value === value)) select.value = value;
  }
  const { decision, misses } = nearest(wanted);
  show(decision, misses + unknown);
}

addEventListener("hashchange", followAddress);
addEventListener("resize", drawMaps);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawMaps);
followAddress();
