"""People's text to a count matrix, as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from advtopics.errors import InputError
from advtopics.text import repeats
from advtopics.text.counts import MAX_VOCABULARY, choose_vocabulary, count_words, project
from advtopics.text.forms import MARKS, read_forms
from advtopics.text.inputs import Text, are_tokens, as_documents, as_text
from advtopics.text.languages import AUTOMATIC, find_languages, language_codes, language_names
from advtopics.text.lexicon import ACRONYMS, Lexicon
from advtopics.text.phrases import find_phrases, join_phrases
from advtopics.text.tokens import Tokens, among, encode
from advtopics.text.vocabulary import FEW_DOCUMENTS, choose_words

MIN_USES = 3  # of a word, for a sentence that holds it to say something
QUOTED_WORDS = 10
SAMPLED_TOKENS = 5_000_000


class BagOfWords(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Counts of the ``vocabulary_size`` words and phrases that are in most documents, and in two at least.

    ``language`` is "auto", "none", a code or several. ``stop_words`` are further words or phrases to leave out, and
    ``keep_words`` are words to keep although a stop list has them. Documents that come as lists of tokens are counted
    as they are.

    After ``fit``, ``originals_`` has for each training document the first one that it is a copy of, which may be
    itself, ``n_unknown_`` its number of words outside the vocabulary, and ``notes_`` says what was found and set aside.
    """

    def __init__(
        self,
        vocabulary_size: int = 3000,
        language: str | Sequence[str] = AUTOMATIC,
        lemmas: bool = True,
        stop_words: Sequence[str] = (),
        keep_words: Sequence[str] = (),
        phrases: bool = True,
    ) -> None:
        self.vocabulary_size = vocabulary_size
        self.language = language
        self.lemmas = lemmas
        self.stop_words = stop_words
        self.keep_words = keep_words
        self.phrases = phrases

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Any], y: Any = None) -> sparse.csr_array:
        if not 2 <= self.vocabulary_size <= MAX_VOCABULARY:
            raise InputError(f"The vocabulary size must be from 2 to {MAX_VOCABULARY:,}, not {self.vocabulary_size:,}.")
        documents = as_documents(X)
        self.notes_: list[str] = []
        self.takes_tokens_ = are_tokens(documents)
        tokens = self._fit_tokens(documents) if self.takes_tokens_ else self._fit_texts(list(map(as_text, documents)))
        counts, self.n_unknown_ = self._counts(tokens)
        return counts

    def transform(self, X: Iterable[Any]) -> sparse.csr_array:
        return self.count(X)[0]

    def count(self, X: Iterable[Any]) -> tuple[sparse.csr_array, np.ndarray]:
        """The counts, and how many distinct words of each document are outside the vocabulary."""
        return self._counts(self.tokenise(X))

    def tokenise(self, X: Iterable[Any]) -> Tokens:
        """Each document's words in order, those of the vocabulary in the form that it has."""
        check_is_fitted(self, "vocabulary_")
        documents = as_documents(X)
        if self.takes_tokens_:
            return _given_tokens(documents)
        lexicon = self._lexicon()
        forms = lexicon.without_shouting(read_forms(map(as_text, documents), self.languages_))
        sentences = repeats.sentences_of(forms, repeats.form_hashes(forms)) if self.boilerplate_ else None
        return self._tokens(lexicon, *lexicon.words(forms), sentences)

    def columns_with(self, term: str) -> set[int]:
        """The columns of a word in any of its forms, and of the phrases that hold it; or the column of a phrase."""
        key = str.lower if self.takes_tokens_ else self._lexicon().key
        wanted = key("_".join(term.split())).lower()
        keys = (key(word).lower() for word in self.vocabulary_)
        found = {column for column, known in enumerate(keys) if wanted in (known, *known.split("_"))}
        whole = self.transform([[term] if self.takes_tokens_ else term]).indices.tolist()
        return found | set(whole) if len(whole) == 1 and " " not in term else found

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "vocabulary_")
        return np.array(self.vocabulary_, dtype=object)

    def set_output(self, *, transform: Any = None) -> Self:
        """Counts stay sparse in a pipeline that is asked for data frames."""
        return self

    def state(self) -> dict[str, Any]:
        """What ``restored`` needs beside the vocabulary. It holds no document's text."""
        return {
            "languages": list(self.languages_),
            "lemmas": self.lemmas,
            "stop_words": list(self.stop_words),
            "keep_words": list(self.keep_words),
            "phrases": self.phrases,
            "takes_tokens": self.takes_tokens_,
            "names": self.names_,
            "boilerplate": [[f"{found:016x}", count] for found, count in self.boilerplate_.items()],
        }

    @classmethod
    def restored(cls, vocabulary: list[str], state: dict[str, Any]) -> Self:
        settings = (state[name] for name in ("lemmas", "stop_words", "keep_words", "phrases"))
        bags = cls(len(vocabulary), state["languages"] or "none", *settings)
        bags.vocabulary_, bags.languages_, bags.names_ = vocabulary, tuple(state["languages"]), state["names"]
        bags.takes_tokens_ = state["takes_tokens"]
        bags.boilerplate_ = {int(found, 16): count for found, count in state["boilerplate"]}
        return bags

    def _lexicon(self) -> Lexicon:
        acronyms = ACRONYMS | {name for name in self.names_ if name.isupper()}
        return Lexicon(self.languages_, self.lemmas, self.stop_words, self.keep_words, set(self.names_), acronyms)

    def _counts(self, tokens: Tokens) -> tuple[sparse.csr_array, np.ndarray]:
        every = count_words(tokens)
        known = project(every, tokens.words, self.vocabulary_)
        return known, np.diff(every.indptr) - np.diff(known.indptr)

    def _tokens(self, lexicon: Lexicon, words: Tokens, says: np.ndarray, sentences: repeats.Sentences | None) -> Tokens:
        shown = {lexicon.key(word): word for word in reversed(self.vocabulary_)}
        phrases = [key for key in reversed(shown) if "_" in key] if self.phrases else []
        words, says, _ = join_phrases(words, says, phrases)
        if sentences is not None:
            is_known = among(words.words, shown)[words.ids] & says
            aside = repeats.set_aside(sentences, self.boilerplate_, is_known)
            says = says & ~np.repeat(aside, np.diff(sentences.starts))
        # The key of a word outside the vocabulary could be spelled like one inside it.
        return words.keep(says)._replace(words=[shown.get(key) or f"{key} " for key in words.words])

    def _fit_tokens(self, documents: list[Text]) -> Tokens:
        self.languages_: tuple[str, ...] = ()
        self.names_: list[str] = []
        self.boilerplate_: dict[int, int] = {}
        tokens, first = _given_tokens(documents), dict[tuple[str, ...], int]()
        copies = self._count_copies(
            np.array([first.setdefault(tuple(d), row) for row, d in enumerate(documents)]), tokens
        )
        counts = count_words(tokens)[copies > 0]
        self._set_vocabulary(choose_vocabulary(counts, tokens.words, self.vocabulary_size), len(documents))
        return tokens

    def _fit_texts(self, texts: list[str]) -> Tokens:
        self._choose_languages(texts)
        if not any(texts):
            self._set_vocabulary([], len(texts))
        lexicon = Lexicon(self.languages_, self.lemmas, self.stop_words, self.keep_words)
        forms = lexicon.without_shouting(read_forms(texts, self.languages_))
        lexicon.learn_names(forms)
        words, says = lexicon.words(forms)
        sentences, is_own, first = self._set_boilerplate_aside(forms, words, says)
        copies = self._count_copies(first, forms)
        # Choosing takes over 100 bytes a token, so a large corpus is sampled, by a number that follows from the text.
        sampled = forms.spread((sentences.document_hashes >> 32) % (1 + len(forms.ids) // SAMPLED_TOKENS) == 0)
        sample = forms.keep(sampled), words.keep(sampled), says[sampled], is_own[sampled]
        self._set_vocabulary(self._choose_words(lexicon, *sample, first, copies), len(texts))
        del sample
        # Only names in the vocabulary are remembered, so the rest must be read here as they will be later.
        keys = {part for word in self.vocabulary_ for part in lexicon.key(word).split("_")}
        learned = {*lexicon.names, *lexicon.acronyms} - ACRONYMS
        self.names_ = sorted(learned & keys)
        forgotten, lexicon = learned - keys, self._lexicon()
        words = words.renamed(lexicon.key(key) if key in forgotten else key for key in words.words)
        return self._tokens(lexicon, words, says, sentences)

    def _choose_words(
        self,
        lexicon: Lexicon,
        forms: Tokens,
        words: Tokens,
        says: np.ndarray,
        is_own: np.ndarray,
        first: np.ndarray,
        copies: np.ndarray,
    ) -> list[str]:
        is_first = is_own & forms.spread(first == np.arange(len(first)))
        phrases = find_phrases(words.keep(is_first), says[is_first]) if self.phrases else []
        kept = [key for key in sorted(lexicon.kept) if "_" in key]
        joined = join_phrases(words, says & is_own & forms.spread(copies > 0), [*kept, *phrases])
        return choose_words(forms, *joined, copies, self.vocabulary_size)

    def _choose_languages(self, texts: list[str]) -> None:
        if self.language != AUTOMATIC:
            self.languages_ = language_codes(self.language)
            return
        self.languages_ = find_languages(texts)
        if self.languages_:
            self.notes_.append(f"The language is {language_names(self.languages_)}.")
        else:
            self.notes_.append("The language is not one that has a stop list here, so its function words stay.")

    def _set_boilerplate_aside(
        self, forms: Tokens, words: Tokens, says: np.ndarray
    ) -> tuple[repeats.Sentences, np.ndarray, np.ndarray]:
        """The sentences, whether each token is its document's own, and each document's first copy by those tokens."""
        hashes = repeats.form_hashes(forms)
        sentences = repeats.sentences_of(forms, hashes)
        repeated, is_used = repeats.find_boilerplate(sentences), np.bincount(words.ids) >= MIN_USES
        aside = repeats.set_aside(sentences, repeated, says & is_used[words.ids])
        self.boilerplate_ = {found: repeated[found] for found in np.unique(sentences.hashes[aside]).tolist()}
        is_own, document_hashes = ~np.repeat(aside, np.diff(sentences.starts)), sentences.document_hashes
        if self.boilerplate_:
            commonest = max(self.boilerplate_, key=self.boilerplate_.__getitem__)
            number = np.flatnonzero(sentences.hashes == commonest)[0]
            self.notes_.append(
                f"{_number(len(self.boilerplate_), 'sentence')} that many documents repeat counted for no topic. "
                f"In {self.boilerplate_[commonest]:,}: {_quoted(forms, *sentences.starts[number : number + 2])}"
            )
            document_hashes = repeats.sentences_of(forms.keep(is_own), hashes).document_hashes
        return sentences, is_own, repeats.first_copies(document_hashes)

    def _count_copies(self, first: np.ndarray, tokens: Tokens) -> np.ndarray:
        """Note each document's original. Returns the number of rows that each stands for."""
        # Among very few distinct documents, copies are most of the evidence that there is.
        self.originals_ = first if len(np.unique(first)) >= FEW_DOCUMENTS else np.arange(len(first))
        copies = np.bincount(self.originals_, minlength=len(first))
        extra = np.where(np.diff(tokens.starts) > (0 if self.takes_tokens_ else 1), copies - 1, 0).clip(min=0)
        if extra.any():
            most = extra.argmax()
            self.notes_.append(
                f"{_number(int(extra.sum()), 'document')} that repeat another counted once, and still get its topic. "
                f"{copies[most]:,} times: {_quoted(tokens, *tokens.starts[most : most + 2])}"
            )
        return copies

    def _set_vocabulary(self, vocabulary: list[str], n_documents: int) -> None:
        if not vocabulary:
            raise InputError(
                f"No word is in two of the {n_documents} document(s), stop words and numbers aside. "
                "Is this the right column?"
            )
        self.vocabulary_ = vocabulary


def _given_tokens(documents: list[Text]) -> Tokens:
    """White space within a token would split it wherever topics are printed."""
    split = (document.split() if isinstance(document, str) else document for document in documents)
    lines = (" ".join("_".join(token.split()) for token in tokens).encode("utf-8", "replace") for tokens in split)
    return encode(lines, lambda token: [token.decode()])


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _quoted(tokens: Tokens, start: int, end: int) -> str:
    words = [
        word for number in tokens.ids[start:end][: 5 * QUOTED_WORDS] if (word := tokens.words[number]) not in MARKS
    ]
    return '"' + " ".join(words[:QUOTED_WORDS]) + ('…"' if len(words) > QUOTED_WORDS else '"')
