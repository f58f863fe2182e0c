// Tables as CSV files, in which text stays text.

function csvCell(value) {
  if (typeof value !== "string") return Number.isFinite(value) ? +value.toFixed(4) : "";
  // A spreadsheet would run a text that starts like a formula; a leading apostrophe stops it.
  const isFormula = /^(\s*[=+@-]|[\t\r])/.test(value) && !/^[+-]?[\d.,]+%?$/.test(value);
  return `"${isFormula ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function downloadButton(label, name, makeRows) {
  return button(label, () => {
    const text = makeRows().map(row => row.map(csvCell).join(",") + "\r\n").join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], {type: "text/csv"})); // the mark tells Excel that it is UTF-8
    element("a", {href, download: `${name}.csv`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
}

const topicRows = () => [
  ["topic", "name", "documents", "share", "words"],
  ...summary.topics.map(({name, size, words}, topic) => [topic, name, size, (size ?? NaN) / summary.total, words.join(", ")]),
];

const comparisonRows = comparison => [
  ["topic", "name", comparison.name, "documents", "total", "share", "low", "high", "differs"],
  ...summary.topics.flatMap(({name}, topic) => cells(comparison, topic).filter(cell => cell.total).map(cell =>
    [topic, name, cell.label, cell.documents, cell.total, cell.share, cell.low, cell.high, cell.differs])),
];

function documentRows(places) {
  const {row, topic, text, groups} = documents(), compared = summary.comparisons.slice(0, groups.length);
  return [
    ["document", "topic", "topic_name", ...compared.map(comparison => comparison.name), "text"],
    ...places.map(place => [
      row[place], ...(topic[place] === NO_TOPIC ? [null, null] : [topic[place], topicName(topic[place])]),
      ...compared.map(({labels}, by) => labels[groups[by][place]]), text[place],
    ]),
  ];
}

document.getElementById("downloads").append(
  downloadButton("Topics", "topics", topicRows),
  ...summary.comparisons.map(found => downloadButton(`Shares by ${found.name}`, `topics-by-${found.name}`, () => comparisonRows(found))),
  ...(summary.documents.held ? [downloadButton(summary.documents.sampled ? "Sample of documents" : "Documents", "documents",
    () => documentRows(range(summary.documents.held).sort((a, b) => documents().row[a] - documents().row[b])))] : []),
);
