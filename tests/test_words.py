"""People's text as words: lemmas, terms, noise, phrases and languages."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted_texts

from advtopics import BagOfWords, InputError
from advtopics.text.languages import accepted, find_languages
from advtopics.text.lemmas import english_lemma, lemma_languages

TEXTS = st.lists(
    st.text() | st.text("abcdeAIT é’'-.+#_&@<>/1 \n股票の") | st.sampled_from(planted_texts()[0]), max_size=8
)


def vocabulary(text, language="en", **settings):
    """The words of a text, in order."""
    bags = BagOfWords(language=language, **settings).fit([f"zzz {text}"] * 2)
    return [word for word in bags.tokenise([text]).documents()[0] if word in bags.vocabulary_]


@pytest.mark.parametrize(
    "forms",
    ["play plays playing played", "sing singing sang sung", "develop developed developing", "hope hoping hoped"]
    + ["hop hopping", "battery batteries", "child children", "app apps", "e-mail email emails", "meeting meetings"]
    + ["finding findings find", "COVID-19 covid19", "U.S. US", "cancel cancelled canceled"],
)
def test_forms_of_one_word_are_one_word(forms):
    assert len(set(vocabulary(forms.replace(" ", ", then "), phrases=False))) == 1


@pytest.mark.parametrize(
    "pair",
    ["Sox sock", "Pence penny", "innings inn", "AWS aw", "Wales wale", "AIDS aid", "media medium", "united unit"]
    + [
        "Laden lade",
        "training train",
        "number numb",
        "left leave",
        "news new",
        "Gates gate",
        "Windows window",
        "UPS up",
    ],
)
def test_different_words_stay_apart(pair):
    first, second = pair.split()
    words = vocabulary(f"and {first} or {second}, and {first} or {second}")
    assert first in words and (second in words or second == "up")


def test_a_word_is_shown_as_most_documents_write_it():
    texts = [
        "Playing at iPhones",
        "we were playing with iPhones",
        "she played on her iphone",
        "Playing in Paris",
        "Paris",
    ]
    assert BagOfWords().fit(texts).vocabulary_ == ["playing", "iPhones", "Paris"]


TERMS = (
    "C++ C# F# 5G 3D 401k 1080p AT&T R&D COVID-19 GPT-4 new_york Node.js .NET ASP.NET Wi-Fi X-ray Disney+ U.S. O'Brien"
)


@pytest.mark.parametrize("term", [*TERMS.split(), "US", "WHO", "IT", "Amazon.com", "Zürich", "हिन्दी", "Москва"])
def test_a_term_survives(term):
    assert vocabulary(f"It is about ({term}), and {term}.") == [term] * 2
    assert term in vocabulary(f"about {term} today", "none")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The teams' batteries weren't charging in 2019, on the 3rd at 10am!", "teams batteries charging"),
        ("John’s won't mp3—player…", "John mp3 player"),
        ("IT IS BROKEN and who told us", "BROKEN"),
        ("PLEASE HELP US FIX this", "HELP FIX"),
        ("Zu\u0308rich ﬁnance Coca™ soft\u00adware 😀️", "Zürich finance Coca software"),
        ('<p class="note">late<br/>parcel</p><script>var hidden;</script><!-- remark -->', "late parcel"),
        ("fish &amp;amp; chips&nbsp;&lt;b&gt;hot&lt;/b&gt; team #39;s quot;win quot;", "fish chips hot team win"),
        ("price <low and rising> fast", "price low rising fast"),
        ("see https://shop.example.org/help?topic=fees, www.example.com/faq or bit.ly/refund page", "page"),
        ("write ann.lee@example.org or @support via help.example.org soon, [b]bold[/b] move", "write bold move"),
        (r"decay $\alpha \to \beta$ \textbf{rate} costs $5 or $6.\nNext line", "decay rate costs line"),
    ],
)
def test_what_is_not_language_goes(text, words):
    assert vocabulary(text) == words.split()


def queries():
    openings = ["Please", "Why did", "When will", "Should", "Could", "Yesterday"]
    things = ["my credit card", "a top up", "the debit card", "the top shelf", "her credit"]
    endings = ["arrive", "fail", "vanish", "change", "work", "wait"]
    random = np.random.default_rng(0)
    return [f"{random.choice(openings)} {thing} {ending}?" for thing in things for ending in endings for _ in range(2)]


def test_frequent_phrases_are_words_of_their_own():
    bags = BagOfWords().fit(queries())
    assert {"credit_card", "top_up", "credit"} <= set(bags.vocabulary_)
    read = bags.tokenise(["Credit cards", "topped up", "top-up", "credit. Card", "credit_card"]).documents()
    assert [words[0] for words in read] == ["credit_card", "top_up", "top_up", "credit", "credit_card"]
    assert not any("_" in word for word in BagOfWords(phrases=False).fit(queries()).vocabulary_)


def test_a_stop_phrase_takes_only_itself_and_a_kept_word_stays():
    text = "late fees on credit cards, a card, late credit, one way back"
    assert vocabulary(text, stop_words=["Credit card\nlate fee"]) == ["card", "late", "credit"]
    assert vocabulary("the way back in R", keep_words=["back, R"]) == ["back", "R"]
    with pytest.raises(InputError, match="must be a list"):
        vocabulary(text, stop_words="card")


SENTENCES = {
    "de": ("Der Kellner war nicht freundlich und die Suppe ist kalt", "Kellner freundlich Suppe kalt"),
    "es": ("Busco trabajo y empleo en el estado pero no tengo tiempo", "Busco trabajo empleo estado tiempo"),
    "fr": ("L'eau de la piscine n'est pas propre et j'attends le directeur", "eau piscine propre attends directeur"),
    "it": ("Il lavoro dell'anno è molto duro e non ho tempo per la casa", "lavoro anno duro tempo casa"),
    "tr": (
        "Ankara'nın havası bu yıl çok soğuk ve Türkiye'nin kışı için zor",
        "Ankara havası yıl soğuk Türkiye kışı zor",
    ),
    "ru": ("Я не могу найти работу в этом городе и у меня нет времени", "найти работу городе времени"),
    "et": ("See hotell on väga ilus ja tuba oli puhas aga hind ei ole hea", "hotell ilus tuba puhas hind hea"),
    "sw": (
        "Chakula cha hoteli hii ni kizuri sana lakini bei ya chumba ni ghali",
        "Chakula hoteli kizuri bei chumba ghali",
    ),
    "zh": ("我们的银行股票今天上涨了，但是猫和狗都在睡觉", "银行 股票 今天 上涨 猫 狗 睡觉"),
    "ja": (
        "東京で新しいスマートフォンの映画を見ましたが、とても面白かったです",
        "東京 新しい スマートフォン 映画 面白",
    ),
}


@pytest.mark.parametrize("code", SENTENCES)
def test_a_language_is_found_and_loses_only_its_function_words(code):
    text, words = SENTENCES[code]
    assert find_languages([text]) == (code,)
    assert vocabulary(text, code, lemmas=code in ("de", "es", "ru")) == words.split()


def test_every_language_of_the_first_release_has_function_words():
    import stop_words

    assert lemma_languages() | set(stop_words.LANGUAGE_MAPPING) <= set(accepted())
    assert min(len(language.function_words) for language in accepted().values()) > 50


def test_turkish_has_one_spelling_of_a_word():
    assert len(set(vocabulary("IŞIK, Işık, ışık", "tr", lemmas=False))) == 1
    assert len(set(vocabulary("IŞIK, Işık, ışık", "none"))) == 1


def test_in_a_mixed_corpus_each_text_has_its_own_language():
    english = [f"The war was the end of the {thing} for them" for thing in ("city", "king", "ship")]
    german = [f"Das war nicht der {thing} und wir sind mit dem Hund da" for thing in ("Zug", "Wein", "Berg")]
    bags = BagOfWords()
    counts = bags.fit_transform(english + german)
    assert set(bags.languages_) == {"en", "de"} and bags.vocabulary_ == ["end", "Hund", "war"]
    assert counts.toarray()[[0, 3]].tolist() == [[1, 0, 1], [0, 1, 0]]
    assert BagOfWords(language="de, en").fit(english + german).vocabulary_ == bags.vocabulary_


def test_keywords_are_taken_for_english_and_an_unknown_code_is_named():
    assert find_languages(["kernel panic driver", "pasta carbonara ricetta", "gene sequence datum"]) == ("en",)
    with pytest.raises(InputError, match='no language "english"'):
        BagOfWords(language="english").fit(["a b"])


FOOTER = "This note is confidential and meant solely for its named recipient, so delete every copy."


def test_copies_and_boilerplate_count_once():
    texts = planted_texts()[0]
    story = "A juggler named Zorbin met the sailor by the lighthouse"
    noisy = [f"{text} {FOOTER}" if n % 3 else f"{text}\nSent from my phone" for n, text in enumerate(texts)]
    clean, bags = BagOfWords(), BagOfWords()
    expected = clean.fit_transform([*texts, story])
    counts = bags.fit_transform(noisy + [story, story.upper(), f"{story}! {FOOTER}"] * 4)
    assert bags.vocabulary_ == clean.vocabulary_ and (counts[:241] != expected).nnz == 0
    assert bags.originals_[240:].tolist() == [240] * 12 and counts[240:].sum(axis=1).tolist() == [2] * 12
    assert "This note is confidential" in bags.notes_[1] and "12 times" in bags.notes_[2] and "Zorbin" in bags.notes_[2]


def test_a_document_that_is_only_a_common_sentence_or_answer_keeps_its_words():
    common = "The violin and the piano were both out of tune at the concert."
    texts = [f"{text} {common}" for text in planted_texts()[0]] + [common] + ["Pricey"] * 5
    counts = BagOfWords().fit_transform(texts)
    assert counts.sum(axis=1).tolist() == [12] * 240 + [3] + [1] * 5


@given(TEXTS)
def test_a_text_is_counted_alike_in_fitting_alone_and_after_saving(texts):
    texts = [*texts, *texts[:4], *queries(), "The Gates of Windows", "by Gates, a gate"]
    bags = BagOfWords(language="en,zh")
    counts = bags.fit_transform(texts).toarray()
    restored = BagOfWords.restored(bags.vocabulary_, bags.state())
    np.testing.assert_array_equal(restored.transform(texts).toarray(), counts)
    np.testing.assert_array_equal(restored.transform(texts[:1]).toarray(), counts[:1])
    assert counts.any(axis=0).all() and not any(len(word.split()) != 1 for word in bags.vocabulary_)


def test_every_word_of_a_real_corpus_is_in_two_of_its_documents(shared):
    texts = pd.read_csv(shared / "samples" / "agnews.csv.gz")["text"][:1000]
    lower = texts.str.lower().tolist()
    for word in BagOfWords().fit(texts).vocabulary_:
        assert all(sum(part in text for text in lower) >= 2 for part in word.lower().rstrip(".").split("_")), word


def test_every_form_of_the_dictionary_has_a_lemma_that_is_a_word():
    from advtopics.text.lemmas import _english_dictionary

    assert all(english_lemma(form) for form in _english_dictionary())


def test_a_line_of_figures_is_no_boilerplate():
    texts = [f"{text}\nNet {n} 520 000 versus {n + 1} 211 000" for n, text in enumerate(planted_texts()[0])]
    assert "Net" in BagOfWords().fit(texts).vocabulary_


@pytest.mark.parametrize(
    "text",
    [r"Violin\npiano.\nDrum", r"Violin\r\npiano\tDrum", "[Violin](img/a.png) piano [Drum](#top)"],
    ids=["escaped breaks", "escaped tabs", "Markdown's links"],
)
def test_escapes_and_link_targets_make_no_words(text):
    assert [word.lower() for word in vocabulary(text)] == ["violin", "piano", "drum"]


def test_a_large_corpus_gets_its_words_from_a_sample_whatever_its_order(monkeypatch):
    texts = planted_texts(400)[0]
    whole = BagOfWords().fit(texts)
    monkeypatch.setattr("advtopics.text.vectorizer.SAMPLED_TOKENS", 3000)
    forwards, backwards = BagOfWords(), BagOfWords().fit(texts[::-1])
    assert forwards.fit_transform(texts).sum() == whole.transform(texts).sum()
    assert forwards.vocabulary_ == backwards.vocabulary_ != whole.vocabulary_
