// Finding words and documents. The model's tokeniser has already read each form that is looked up here.

const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}\\u30fc";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])`;
// A word, which may be like C++ or AT&T, or one character of a script that has no spaces.
const PIECE = new RegExp(`${LETTER}+(?:[&.]${LETTER}+)*[+#]*(?:['’]s\\b)?|[${UNSPACED}]`, "giu");
const LONGEST_TERM = 8; // pieces
const N_SUGGESTIONS = 8;

const plain = piece => piece.normalize("NFKC").toLowerCase().replace(/['’]s$|\u0307/g, "").replaceAll("ı", "i");
const pieces = text => [...text.matchAll(PIECE)].map(at => ({form: plain(at[0]), start: at.index, end: at.index + at[0].length}));
const spelling = found => found.map(piece => piece.form).join(" ");

const index = lazy(() => {
  const data = readData("search"), forms = new Map(), phrases = new Map();
  const file = (map, key, numbers) => map.set(key, [...new Set([...(map.get(key) ?? []), ...numbers])]);
  for (const [form, numbers] of data.forms) file(forms, spelling(pieces(form)), numbers);
  // A phrase is also found by each of its words, in any form.
  data.words.forEach((word, number) => {
    for (const part of word.includes("_") ? word.split("_").map(plain) : []) {
      for (const key of [part, ...(forms.get(part) ?? [])]) file(phrases, key, [number]);
    }
  });
  return {...data, forms, phrases};
});

const shownWord = number => index().words[number].replaceAll("_", " ");

// A text as the longest terms that the model knows, and other pieces. `words` are numbers in its vocabulary.
function terms(text) {
  const {forms, phrases} = index(), all = pieces(text), found = [];
  for (let first = 0, length; first < all.length; first += length) {
    length = Math.min(LONGEST_TERM, all.length - first);
    while (length > 1 && !forms.has(spelling(all.slice(first, first + length)))) length--;
    const form = spelling(all.slice(first, first + length)), words = forms.get(form) ?? [];
    const within = [form, ...words].flatMap(key => phrases.get(key) ?? []);
    found.push({form, words: [...new Set([...words, ...within])], own: words, start: all[first].start, end: all[first + length - 1].end});
  }
  return found;
}

// The same for a query, in which unknown characters that stand together are one term.
function queryTerms(query) {
  const found = [];
  for (const term of terms(query)) {
    const last = found.at(-1);
    if (last && last.end === term.start && !(last.words.length && term.words.length)) {
      Object.assign(last, {words: [], own: [], end: term.end});
    } else found.push(term);
  }
  return found.map(term => ({...term, typed: query.slice(term.start, term.end)}));
}

function literal(typed, flags) {
  const edge = new RegExp(`^${LETTER}`, "u").test(typed) ? LETTER : "(?!)";
  return new RegExp(`(?<!${edge})${typed.replace(/[.+]/g, "\\$&")}(?!${edge})`, flags);
}

function suggestions(typed) {
  const start = plain(typed), words = index().words.filter(word => plain(word).startsWith(start));
  return words.slice(0, N_SUGGESTIONS).map(word => word.replaceAll("_", " "));
}

// [topic, holders] for each topic whose documents hold a word, the most first.
function topicsOfWord(word) {
  const {topics, holders, starts} = index();
  const found = range(starts[word + 1] - starts[word]).map(n => [topics[starts[word] + n], holders[starts[word] + n]]);
  return found.sort((first, second) => second[1] - first[1]);
}

// Of the page's documents `places`, those that hold every term. One that the model lacks is sought as a whole word.
function matching(places, wanted) {
  const {text, words, starts} = documents();
  for (const term of wanted) {
    const known = new Set(term.words), pattern = literal(term.typed, "iu");
    const holds = place => words.slice(starts[place], starts[place + 1]).some(word => known.has(word));
    const isRead = words && term.own.length;
    places = places.filter(place => (words && known.size && holds(place)) || (!isRead && pattern.test(text[place])));
  }
  return places;
}

// A text with the wanted terms marked.
function marked(text, wanted) {
  if (!wanted.length) return [text];
  const known = new Set(wanted.flatMap(term => term.words));
  const spans = terms(text).filter(term => term.own.some(word => known.has(word)));
  for (const term of wanted.filter(term => !term.own.length)) {
    for (const at of text.matchAll(literal(term.typed, "giu"))) spans.push({start: at.index, end: at.index + at[0].length});
  }
  const parts = [];
  let done = 0;
  for (const {start, end} of spans.sort((first, second) => first.start - second.start)) {
    if (start < done) continue;
    parts.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}
