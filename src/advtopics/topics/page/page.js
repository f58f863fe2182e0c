// The template defines `vocabulary`: each word with its best topics, and its rank in each.
const box = document.getElementById("search"), found = document.getElementById("found");
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
box.addEventListener("input", () => {
  const query = box.value.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, "_");
  // The vocabulary holds one form of each word, so "batteries" must find "battery".
  const isForm = word => word.length > 3 && query.length - word.length < 4 && query.startsWith(word.slice(0, -1));
  const closeness = ([shown]) => {
    const word = shown.toLowerCase();
    return word === query ? 0 : word.startsWith(query) || word.endsWith("_" + query) ? 1 : isForm(word) ? 2 : 3;
  };
  const matches = query ? vocabulary.filter(entry => closeness(entry) < 3).sort((a, b) => closeness(a) - closeness(b)).slice(0, 5) : [];
  found.replaceChildren(...matches.map(([word, topics]) => {
    const item = element("li");
    item.append(element("b", {textContent: word}), ...topics.filter(([, rank], n) => n === 0 || rank <= 100).map(
      ([topic, rank]) => element("a", {href: `#topic-${topic}`, textContent: `topic ${topic} (word ${rank})`})));
    return item;
  }));
  if (query && !matches.length) found.append(element("li", {className: "note", textContent: "No such word is in the vocabulary."}));
  const best = new Set([...found.querySelectorAll("li:first-child a")].map(link => link.hash.slice("#topic-".length)));
  for (const mark of document.querySelectorAll("[data-topic]")) mark.classList.toggle("match", best.has(mark.dataset.topic));
});
