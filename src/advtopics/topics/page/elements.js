// The page's data, and ways to make elements. A user's text only ever becomes a text node.

function lazy(make) {
  let value;
  return () => (value ??= make());
}

const readData = name => JSON.parse(document.getElementById(`${name}-data`).textContent);
const summary = readData("summary");
const documents = lazy(() => readData("documents"));
const NO_TOPIC = -1;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const ownText = text => element("bdi", {}, text);
const note = (...children) => element("p", {class: "note"}, children);
const heading = (...children) => element("h3", {}, children);
const button = (label, onclick) => element("button", {type: "button", onclick}, label);

const address = state => "#" + new URLSearchParams(Object.entries(state).filter(([, value]) => value !== undefined));
const link = (state, ...children) => element("a", {href: address(state)}, children);
const topicName = topic => (topic === NO_TOPIC ? "No topic" : summary.topics[topic].name);
const topicLink = (topic, state) => link({topic: topic === NO_TOPIC ? "none" : topic, ...state}, ownText(topicName(topic)));

const count = number => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = share => `${(100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const range = length => Array.from({length}, (_, number) => number);

// The first few items, and a button that adds more and moves the focus to them.
function growing(container, items, make, first, step) {
  const more = button("", () => {
    const next = container.children.length;
    add(step);
    filled(container.children[next], {tabindex: -1}, []).focus({preventScroll: true});
  });
  function add(number) {
    const shown = container.children.length;
    container.append(...items.slice(shown, shown + number).map(make));
    const left = items.length - container.children.length;
    more.hidden = !left;
    more.textContent = `Show ${count(Math.min(step, left))} more` + (left > step ? ` of ${count(left)}` : "");
  }
  add(first);
  return [container, more];
}
