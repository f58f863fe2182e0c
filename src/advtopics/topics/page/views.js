// What is shown for a topic and for a search. A state has `topic`, `q`, and `by` and `group`, any of which may be absent.

const FIRST_DOCUMENTS = 10, MORE_DOCUMENTS = 50, EXCERPT_CHARACTERS = 400, FIRST_TOPICS = 10;
const TRENDS = {
  rising: "Its share is rising.",
  falling: "Its share is falling.",
  uneven: "Some periods stand out, but there is no clear trend.",
  steady: "Its share does not change by more than chance would explain.",
};

const viewTitle = (...children) => element("h2", {tabindex: -1}, children);
const backLink = () => element("a", {href: "#", class: "back"}, "← All topics");

function documentItem(place, wanted, withTopic) {
  const {row, topic, text, groups} = documents(), whole = text[place];
  const space = whole.lastIndexOf(" ", EXCERPT_CHARACTERS), isLong = whole.length > 1.2 * EXCERPT_CHARACTERS;
  const excerpt = isLong ? whole.slice(0, space > EXCERPT_CHARACTERS / 2 ? space : EXCERPT_CHARACTERS).replace(/[\ud800-\udbff]$/, "") + " … " : whole;
  const body = element("p", {dir: "auto"}, marked(excerpt, wanted), isLong && button("Read all", () => {
    body.replaceChildren(...marked(whole, wanted));
    filled(body, {class: "whole", tabindex: -1}, []).focus({preventScroll: true});
  }));
  const labels = groups.map((codes, by) => summary.comparisons[by].labels[codes[place]]).filter(Boolean);
  const facts = [withTopic && topicLink(topic[place]), ...labels.map(ownText), `document ${row[place]}`].filter(Boolean);
  return element("li", {}, body, note(facts.map((fact, n) => [n > 0 && " · ", fact])));
}

function documentList(places, wanted, state) {
  const sampled = summary.documents.sampled ? " in this page's sample" : "";
  const item = place => documentItem(place, wanted, state.topic === undefined);
  const order = places.length > 1 && state.topic !== NO_TOPIC ? ", the most typical first" : "";
  return [
    element("p", {class: "buttons"},
      element("span", {id: "found"}, `${counted(places.length, "document")}${sampled}${order}.`),
      places.length > 0 && downloadButton("Download as CSV", "documents", () => documentRows(places))),
    growing(element("ol", {class: "documents"}), places, item, FIRST_DOCUMENTS, MORE_DOCUMENTS),
  ];
}

function comparisonSection(comparison, by, topic, width) {
  const all = cells(comparison, topic);
  const labelled = cell => summary.documents.given && cell.documents ? link({topic, by, group: cell.group}, ownText(cell.label)) : ownText(cell.label);
  const bars = groupBars(all, comparison.isOrdered, labelled);
  if (!comparison.trends) {
    return [heading("By ", ownText(comparison.name)), note("The share of each group's documents. The thin line is its 95% interval."), bars];
  }
  return [
    heading("Over time"),
    element("p", {}, TRENDS[comparison.trends[topic]], " ", element("span", {class: "note"}, "The band is the 95% interval.")),
    timeChart(all, width),
    element("details", {}, element("summary", {}, `Figures for each ${comparison.name}`), bars),
  ];
}

function topicSections(topic, width) {
  const {words, weights, similar} = summary.topics[topic];
  const word = (text, n) => element("li", {style: `--bar: ${100 * weights[n]}%`}, link({q: text}, ownText(text)));
  return [
    heading("Words"),
    element("ol", {class: "words"}, words.map(word)),
    similar.length > 0 && note("Similar topics: ", similar.map((other, n) => [n > 0 && "; ", topicLink(other)])),
    summary.comparisons.map((comparison, by) => comparisonSection(comparison, by, topic, width)),
  ];
}

function topicView(state, width) {
  const {topic, q, by, group} = state, wanted = q ? queryTerms(q) : [], isNarrowed = q || by !== undefined;
  const size = topic === NO_TOPIC ? summary.total - sum(summary.topics.map(found => found.size)) : summary.topics[topic].size;
  const parts = [backLink(), viewTitle(topic !== NO_TOPIC && element("span", {class: "number"}, `${topic} `), ownText(topicName(topic)))];
  if (size !== null) parts.push(element("p", {}, `${counted(size, "document")}, ${percent(size / summary.total)} of all.`));
  if (topic === NO_TOPIC) parts.push(note("They are empty, or too unlike the documents of any topic."));
  else if (!isNarrowed) parts.push(topicSections(topic, width));
  if (!summary.documents.held) return parts;
  const isWanted = place => documents().topic[place] === topic && (by === undefined || documents().groups[by][place] === group);
  parts.push(heading("Documents", q && [" with “", ownText(q), "”"], by !== undefined && [" of ", ownText(summary.comparisons[by].labels[group])]));
  if (isNarrowed) parts.push(element("p", {}, link({topic}, "Show the whole topic")));
  return [parts, documentList(matching(range(summary.documents.held).filter(isWanted), wanted), wanted, state)];
}

function topicList(found, state, figure) {
  const item = ([topic, number]) => element("li", {style: `--bar: ${(100 * number) / found[0][1]}%`},
    topicLink(topic, state), element("span", {class: "figure"}, figure(number)));
  return growing(element("ul", {class: "topics"}), found, item, FIRST_TOPICS, MORE_GROUPS);
}

// What the model knows of a term: the topics that use it, and the phrases that hold it.
function termSection(term, showsTopics) {
  const phrases = term.words.filter(word => !term.own.includes(word)).map(shownWord);
  const others = term.words.length ? phrases : suggestions(term.typed);
  const otherLinks = others.map((word, n) => [n > 0 && ", ", link({q: word}, ownText(word))]);
  const figure = number => (index().areCounts ? counted(number, "document") : "");
  return [
    !term.words.length && note("“", ownText(term.typed), "” is not among the model's words."),
    showsTopics && (term.own.length ? term.own : term.words).map(word =>
      [heading("Topics with “", ownText(shownWord(word)), "”"), topicList(topicsOfWord(word), {}, figure)]),
    others.length > 0 && note(term.words.length ? "Also in: " : "Words that begin so: ", otherLinks),
  ];
}

function searchView(state) {
  const wanted = queryTerms(state.q), hasAll = !summary.documents.sampled;
  const parts = [backLink(), viewTitle("Search: ", ownText(state.q)), wanted.map(term => termSection(term, !hasAll))];
  if (!wanted.length) return [parts, note("Type a word to search for.")];
  if (!summary.documents.held) return parts;
  const places = matching(range(summary.documents.held), wanted), tally = new Map();
  for (const place of places) tally.set(documents().topic[place], 1 + (tally.get(documents().topic[place]) ?? 0));
  if (hasAll && places.length) {
    const found = [...tally].sort((first, second) => second[1] - first[1]);
    parts.push(heading("Topics"), topicList(found, {q: state.q}, number => counted(number, "document")));
  }
  return [parts, heading("Documents"), documentList(places, wanted, state)];
}
