// Every view has an address, so links, Back and Forward all work. The focus follows the view.

const TYPING_PAUSE = 150; // milliseconds
const searchBox = document.getElementById("search"), detail = document.getElementById("detail");
const listLinks = [...document.querySelectorAll("nav a")], pageTitle = document.title;
let chosenLink, typing;

function currentState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const below = (name, limit) => (/^\d+$/.test(given.get(name)) && given.get(name) < limit ? +given.get(name) : undefined);
  const topic = given.get("topic") === "none" && summary.documents.given ? NO_TOPIC : below("topic", summary.topics.length);
  const by = below("by", summary.documents.given ? summary.comparisons.length : 0);
  const group = below("group", summary.comparisons[by]?.labels.length);
  return {topic, q: given.get("q")?.trim() || undefined, by: group === undefined ? undefined : by, group};
}

function show() {
  const state = currentState(), view = state.topic !== undefined ? "topic" : state.q ? "search" : "overview";
  document.body.dataset.view = view;
  const parts = {topic: topicView, search: searchView, overview: () => []}[view](state, detail.clientWidth);
  detail.replaceChildren();
  filled(detail, {}, parts);
  const wanted = {topic: address({topic: state.topic === NO_TOPIC ? "none" : state.topic}), overview: "#"}[view];
  for (const found of listLinks) found.ariaCurrent = found.getAttribute("href") === wanted ? "page" : null;
  if (view === "topic") chosenLink = listLinks.find(found => found.ariaCurrent);
  document.title = view === "overview" ? pageTitle : `${detail.querySelector("h2").textContent} · ${pageTitle}`;
  return state;
}

const focusView = () => document.querySelector(detail.children.length ? "#detail h2" : "#overview h2").focus({preventScroll: true});

function arrive() {
  clearTimeout(typing);
  searchBox.value = show().q ?? "";
  if (document.body.dataset.view === "topic") chosenLink?.scrollIntoView({block: "nearest"});
  scrollTo(0, 0);
  if (document.body.dataset.view === "overview" && chosenLink) chosenLink.focus();
  else focusView();
}

function search() {
  const target = address({q: searchBox.value.trim() || undefined});
  // One search is one step back, however many letters it took.
  history[document.body.dataset.view === "search" ? "replaceState" : "pushState"](null, "", target);
  show();
  document.getElementById("status").textContent = document.getElementById("found")?.textContent ?? "";
}

addEventListener("hashchange", arrive);
document.getElementById("skip").onclick = focusView;
searchBox.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_PAUSE);
};
searchBox.form.onsubmit = event => {
  event.preventDefault();
  clearTimeout(typing);
  search();
  focusView();
};
addEventListener("keydown", event => {
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key], place = listLinks.indexOf(event.target);
  if (event.key === "/" && event.target !== searchBox) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape" && event.target !== searchBox) (chosenLink ?? listLinks[0]).focus();
  else if (step && place >= 0) listLinks[place + step]?.focus();
  else return;
  event.preventDefault();
});

history.scrollRestoration = "manual";
if (location.hash.length > 1) arrive();
else show();
