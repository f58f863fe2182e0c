// One topic's share of each period or group, with its 95% interval.

const CHART = {height: 190, left: 44, right: 12, top: 10, bottom: 26, labelWidth: 90};
const FIRST_GROUPS = 8, MORE_GROUPS = 50;

function cells(comparison, topic) {
  const {labels, totals, counts, low, high, differs} = comparison;
  return labels.map((label, group) => ({
    group, label, total: totals[group], documents: counts[topic][group], share: counts[topic][group] / totals[group],
    low: low[topic][group], high: high[topic][group], differs: ["lower", "", "higher"][1 + differs[topic][group]],
  }));
}

const cellText = cell =>
  `${cell.label}: ${percent(cell.share)}, ${count(cell.documents)} of ${count(cell.total)} (${percent(cell.low)} to ${percent(cell.high)})`;

// A round step that divides 0 to `top` into four parts at most.
function tickStep(top) {
  const unit = 10 ** Math.floor(Math.log10(top / 4));
  return unit * [1, 2, 5, 10].find(times => 4 * times * unit >= top);
}

function timeChart(all, width) {
  const svg = document.getElementById("chart").content.firstElementChild.cloneNode();
  const draw = (tag, attributes, ...children) => filled(document.createElementNS(svg.namespaceURI, tag), attributes, children);
  const used = all.filter(cell => cell.total), usual = sum(used.map(cell => cell.total)) / used.length;
  // A period with a handful of documents has a wide interval, which must not flatten the rest.
  const highest = Math.max(...used.filter(cell => cell.total >= usual / 4).map(cell => cell.high));
  const step = tickStep(highest), nSteps = Math.ceil(highest / step), floor = CHART.height - CHART.bottom;
  const x = group => CHART.left + ((group + 0.5) / all.length) * (width - CHART.left - CHART.right);
  const y = share => floor - Math.min(1, share / (nSteps * step)) * (floor - CHART.top);
  const path = (list, key) => list.map(cell => `${x(cell.group)},${y(cell[key])}`).join(" ");
  const every = Math.ceil((all.length * CHART.labelWidth) / (width - CHART.left));
  return filled(svg, {viewBox: `0 0 ${width} ${CHART.height}`, class: "chart", "aria-label": "Share over time. The figures follow."}, [
    range(nSteps + 1).map(n => [
      draw("line", {x1: CHART.left, x2: width - CHART.right, y1: y(n * step), y2: y(n * step)}),
      draw("text", {x: CHART.left - 6, y: y(n * step) + 4, "text-anchor": "end"}, `${+(100 * n * step).toFixed(2)}%`),
    ]),
    draw("polygon", {points: `${path(used, "high")} ${path([...used].reverse(), "low")}`}),
    draw("polyline", {points: path(used, "share")}),
    used.map(cell => draw("circle", {cx: x(cell.group), cy: y(cell.share), r: 3}, draw("title", {}, cellText(cell)))),
    all.filter(cell => cell.group % every === Math.floor(every / 2) && x(cell.group) < width - 25).map(cell =>
      draw("text", {x: x(cell.group), y: CHART.height - 6, "text-anchor": "middle"}, cell.label)),
  ]);
}

// `labelled` makes a group's label, which may be a link.
function groupBars(all, isOrdered, labelled) {
  const used = all.filter(cell => cell.total);
  if (!isOrdered) used.sort((first, second) => second.low - first.low);
  const scale = Math.max(...used.map(cell => Math.min(cell.high, 2 * cell.low + 0.02)));
  const width = share => `${Math.min(100, (100 * share) / scale)}%`;
  const row = cell => element("li", {title: cellText(cell)},
    element("span", {}, labelled(cell)),
    element("span", {class: "track", style: `--bar: ${width(cell.share)}; --low: ${width(cell.low)}; --high: ${width(cell.high)}`}),
    element("span", {class: "figure"}, percent(cell.share), element("span", {class: "note"}, ` of ${count(cell.total)}`)),
    element("span", {class: `differs ${cell.differs}`}, cell.differs));
  return growing(element("ul", {class: "groups"}), used, row, isOrdered ? MORE_GROUPS : FIRST_GROUPS, MORE_GROUPS);
}
