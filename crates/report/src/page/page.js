// The table of stimuli and the chosen one's details. Only one screenful of rows is ever in the document.
"use strict";

const ROWS_SHOWN = 25;
const byId = (id) => document.getElementById(id);
const [[columns, competitorColumns, palette], ...rows] = JSON.parse(byId("run").textContent);
const stimuli = rows.map(([[cells, competitors, axes, curves, phones, decision], sound]) => {
  const searchable = cells.filter((cell) => typeof cell === "string").join("\n").toLowerCase();
  return { cells, competitors, axes, curves, phones, decision, sound, searchable };
});
const view = { order: stimuli.slice(), listed: stimuli, first: 0, sortedBy: null, sign: 1, chosen: null };

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// How each column is shown: numbers to the right, all with as many decimals as any of them needs.
function columnStyles(names, table) {
  return names.map((_, column) => {
    const numbers = table.map((cells) => cells[column]).filter((cell) => typeof cell === "number");
    const suffices = (digits) => numbers.every((number) => Number(number.toFixed(digits)) === number);
    return { className: numbers.length ? "number" : "", decimals: [0, 1, 2, 3].find(suffices) ?? 4 };
  });
}

function tableRow(cells, styles) {
  const row = element("tr");
  cells.forEach((cell, column) => {
    const { className, decimals } = styles[column];
    const text = typeof cell === "number" ? cell.toFixed(decimals) : String(cell ?? "");
    row.append(Object.assign(element("td", text, className), { title: text }));
  });
  return row;
}

const styles = columnStyles(columns, stimuli.map((stimulus) => stimulus.cells));

function showRows() {
  const shown = view.listed.slice(view.first, view.first + ROWS_SHOWN);
  byId("table").tBodies[0].replaceChildren(...shown.map((stimulus, index) => {
    const row = tableRow(stimulus.cells, styles);
    const position = view.first + index;
    row.tabIndex = 0;
    row.setAttribute("aria-selected", stimulus === view.chosen);
    row.onclick = () => choose(position);
    row.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      choose(position + step);
    };
    return row;
  }));
  const last = view.first + shown.length;
  byId("count").textContent = shown.length ? `${view.first + 1}–${last} of ${view.listed.length}` : "No match";
  byId("previous").disabled = view.first === 0;
  byId("next").disabled = last === view.listed.length;
}

function applyFilter() {
  const wanted = byId("filter").value.trim().toLowerCase();
  view.listed = view.order.filter((stimulus) => stimulus.searchable.includes(wanted));
  view.first = 0;
  showRows();
}

// Empty cells go last in either direction.
function sortBy(column) {
  view.sign = view.sortedBy === column ? -view.sign : 1;
  view.sortedBy = column;
  const collator = new Intl.Collator(undefined, { numeric: true });
  view.order.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return view.sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
  });
  byId("table").querySelectorAll("th").forEach((heading, index) => {
    heading.setAttribute("aria-sort", index !== column ? "none" : view.sign > 0 ? "ascending" : "descending");
  });
  applyFilter();
}

function choose(position) {
  if (!view.listed[position]) return;
  view.first = position - (position % ROWS_SHOWN);
  showStimulus(view.listed[position]);
  byId("table").tBodies[0].rows[position - view.first].focus();
  // A file that cannot be played is reported by the player's error event.
  byId("player").play().catch(() => {});
}

function showStimulus(stimulus) {
  view.chosen = stimulus;
  byId("name").textContent = stimulus.cells[0];
  byId("unplayable").hidden = true;
  byId("player").src = stimulus.sound ?? "";
  const styles = columnStyles(competitorColumns, stimulus.competitors);
  const headings = element("tr");
  headings.append(...competitorColumns.map((name, column) => element("th", name, styles[column].className)));
  byId("competitors").tHead.replaceChildren(headings);
  byId("competitors").tBodies[0].replaceChildren(...stimulus.competitors.map((cells) => tableRow(cells, styles)));
  drawCurves(stimulus);
  showRows();
}

function draw(parent, tag, attributes, text = "") {
  const shape = document.createElementNS(parent.namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  shape.textContent = text;
  return parent.appendChild(shape);
}

function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = [1, 2, 5, 10].map((multiple) => multiple * power).find((step) => (high - low) / step <= 6);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

function drawCurves({ axes: [duration, step, measure, [low, high]], curves, phones, decision }) {
  const [left, top, width, height, tier] = [54, 6, 372, 186, 20];
  const x = (ms) => (width * ms) / duration;
  const y = (fraction) => height * (1 - fraction);
  byId("curves").replaceChildren();
  const page = draw(byId("curves"), "g", { transform: `translate(${left} ${top})`, "text-anchor": "middle" });
  const clipped = draw(page, "svg", { width, height, fill: "none" });
  const keys = curves.map(([label, packed], index) => {
    // A byte of 0 is a gap, and 55 to 255 span the axis.
    const levels = Array.from(atob(packed), (byte) => byte.charCodeAt(0));
    const point = (level, at) => `${levels[at - 1] ? "L" : "M"}${x((at + 1) * step)} ${y((level - 55) / 200)}`;
    const d = levels.map((level, at) => (level ? point(level, at) : "")).join("");
    const colour = palette[index % palette.length];
    draw(clipped, "path", { d, stroke: colour, "stroke-width": index ? 1.4 : 2.6 });
    return legendKey(label, colour, "solid");
  });
  if (decision) {
    draw(page, "path", { d: `M${x(decision.ms)} 0V${height}`, stroke: "#000", "stroke-dasharray": "4 3" });
    keys.push(legendKey(decision.label, "#000", "dashed"));
  }
  byId("legend").replaceChildren(...keys);
  for (const [start, end, name] of phones) {
    draw(page, "rect", { x: x(start), y: height, width: x(end - start), height: tier, fill: "#f4f4f4", stroke: "#999" });
    const squeezed = x(end - start) < 8 * name.length && { textLength: x(end - start), lengthAdjust: "spacingAndGlyphs" };
    draw(page, "text", { x: x((start + end) / 2), y: height + 14, ...squeezed }, name);
  }
  const marks = ticks(0, duration).map((ms) => {
    draw(page, "text", { x: x(ms), y: height + tier + 16 }, ms);
    return `M${x(ms)} ${height + tier}v4`;
  });
  for (const value of ticks(low, high)) {
    const at = y((value - low) / (high - low));
    draw(page, "text", { x: -7, y: at + 4, "text-anchor": "end" }, value);
    marks.push(`M0 ${at}h-4`);
  }
  draw(page, "path", { d: `M0 0V${height + tier}H${width}${marks.join("")}`, stroke: "#000", fill: "none" });
  draw(page, "text", { x: width / 2, y: height + tier + 30 }, "Time (ms)");
  draw(page, "text", { transform: `translate(${12 - left} ${height / 2}) rotate(-90)` }, measure);
}

function legendKey(label, colour, line) {
  const key = element("span", label);
  key.style.setProperty("--colour", colour);
  key.style.setProperty("--line", line);
  return key;
}

function turnPage(pages) {
  view.first += pages * ROWS_SHOWN;
  showRows();
}

byId("table").tHead.insertRow().append(...columns.map((name, column) => {
  const heading = element("th", "", styles[column].className);
  heading.append(element("button", name));
  heading.onclick = () => sortBy(column);
  return heading;
}));
byId("filter").oninput = applyFilter;
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("player").onerror = () => (byId("unplayable").hidden = false);
document.querySelectorAll("figure a").forEach((link) => (link.href = link.closest("figure").firstChild.src));
if (stimuli.length) showStimulus(stimuli[0]);
