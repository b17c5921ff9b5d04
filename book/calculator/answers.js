// Draws the package's answers. Every piece of text goes in as text, never as markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function drawTable({ title, rows: [header, ...rows], bars }) {
  const most = Math.max(...bars) || 1;
  const bar = (size) => {
    const fill = make("div");
    fill.style.width = `${(100 * size) / most}%`;
    return make("td", { className: "bar" }, fill);
  };
  // The chart comes straight after the chance that it shows.
  const place = header.indexOf("chance") + 1;
  const line = (cells, extra) => make("tr", {}, ...(bars.length ? [...cells.slice(0, place), extra, ...cells.slice(place)] : cells));
  const head = line(header.map((text) => make("th", { scope: "col" }, text)), make("td"));
  const body = rows.map(([name, ...rest], n) =>
    line([make("th", { scope: "row" }, name), ...rest.map((text) => make("td", {}, text))], bar(bars[n])));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
  return make("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: title }, table);
}

function drawCard({ heading, command, panels = [], error }) {
  const card = make("section", { className: "card" }, make("h2", {}, heading));
  const add = (className, text) => card.append(make("p", { className }, text));
  for (const panel of panels) {
    if (panel === panels[0] || !panels[0].percent) add("title", panel.title);
    if (panel.percent) {
      add("percent", panel.percent);
      add("fraction", `exactly ${panel.fraction}`);
      if (panel.fraction.length > 80) card.lastChild.tabIndex = 0;
    }
    for (const note of panel.notes) add(panel.percent ? "note" : "title", note);
    if (panel.rows.length) card.append(drawTable(panel));
  }
  if (error) card.append(make("pre", { className: "error" }, error));
  if (command) card.append(make("pre", { className: "command" }, command));
  return card;
}

// The headline chances alone, to keep in sight on a phone.
function drawGlance(cards) {
  const headlines = cards.slice(0, 2).filter((card) => card.panels?.[0].percent);
  return headlines.map(({ heading, panels }) => make("span", {}, heading, make("b", {}, panels[0].percent.split(" ")[0])));
}
