import gzip
import itertools
import tempfile

import numpy as np
import palmetto
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advtopics import InputError, Tokeniser, build_index, score_topics
from advtopics.coherence.index import Window
from advtopics.coherence.measures import WINDOWS

AS_GIVEN = Tokeniser(pretokenized=True)


def index_of(lines, folder, tokeniser=AS_GIVEN, **options):
    with open(f"{folder}/reference.txt", "w") as file:
        file.write("\n".join(lines))
    return build_index(file.name, f"{folder}/index", tokeniser, **options)


def brute_force(documents, a, b, kind, size):
    """n(a), n(a, b) and N, window by window."""
    if kind == "context":
        near = (
            d[p] == a and d[q] == b and abs(p - q) <= size for d in documents for p, q in np.ndindex(len(d), len(d))
        )
        return sum(d.count(a) for d in documents), sum(near), sum(len(d) - size + 1 for d in documents)
    windows = []
    for document in documents:
        width = len(document) if kind == "document" else size
        present = set(document[:width])
        windows.append(present)
        for start in range(1, len(document) - width + 1):
            forgetful = present - {document[start - 1]} | {document[start + width - 1]}
            windows.append(present := forgetful if kind == "gensim" else set(document[start : start + width]))
    return sum(a in w for w in windows), sum(a in w and b in w for w in windows), len(windows)


@given(
    st.lists(st.lists(st.sampled_from("abcx"), max_size=25), min_size=1, max_size=8).filter(any),
    st.integers(1, 12),
    st.integers(1, 300),
)
def test_counts_equal_a_brute_force_count_across_shard_borders(documents, size, shard_characters):
    words, pairs = list("abcz"), np.array(list(itertools.product(range(4), repeat=2)))
    windows = [Window(kind, size) for kind in ("document", "sliding", "gensim", "context")]
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr("advtopics.coherence.build.MAX_WORKERS", 1)
        counts = index_of(map(" ".join, documents), folder, shard_characters=shard_characters).count(
            words, pairs, windows
        )
    for window, found in counts.items():
        for (a, b), n_pair in zip(pairs, found.pairs, strict=True):
            expected = brute_force([d for d in documents if d], words[a], words[b], *window)
            assert (found.words[a], n_pair, found.total) == expected, window


def assert_golden(index, topics, expected):
    """Returns the number of columns that it compared."""
    runs = {"": {"floor": "palmetto"}, "_nofloor": {"floor": "none"}, "_gamma2": {"floor": "palmetto", "gamma": 2}}
    ours = {"gensim_c_v": score_topics(index, topics, ["gensim_c_v"]).scores["gensim_c_v"]}
    for suffix, options in runs.items():
        ours |= {f"palmetto_{name}{suffix}": v for name, v in score_topics(index, topics, **options).scores.items()}
    columns = [c for c in expected if c == "gensim_c_v" or (c.startswith("palmetto") and not c.endswith("_v010"))]
    for column in columns:
        np.testing.assert_allclose(ours[column], expected[column].fillna(0), rtol=0, atol=1e-9, err_msg=column)
    return len(columns)


def test_our_own_golden_values(tmp_path, monkeypatch):
    monkeypatch.setattr("advtopics.coherence.build.MAX_WORKERS", 1)
    index = index_of(map(" ".join, palmetto.documents()), tmp_path, shard_characters=50_000)
    assert assert_golden(index, palmetto.TOPICS, pd.read_csv(palmetto.GOLDEN)) == 14


@pytest.mark.parametrize("name", ["coherence", "coherence/second"])
def test_palmettos_golden_values(shared, tmp_path, monkeypatch, name):
    monkeypatch.setattr("advtopics.coherence.build.MAX_WORKERS", 1)
    index = build_index(shared / name / "reference.txt.gz", tmp_path, AS_GIVEN, shard_characters=10**6)
    topics, expected = (
        (shared / name / "topics.txt").read_text().splitlines(),
        pd.read_csv(shared / name / "expected.csv"),
    )
    assert assert_golden(index, topics, expected) == 15


def test_what_made_our_golden_values_agrees_with_palmetto(shared):
    """On a topic with absent words, one with a pair at a floor, and one with a repeated word."""
    folder, chosen = shared / "coherence", [39, 52, 57]
    texts = [line.split() for line in gzip.decompress((folder / "reference.txt.gz").read_bytes()).decode().splitlines()]
    plain = palmetto.scores(texts, np.array((folder / "topics.txt").read_text().splitlines())[chosen])
    np.testing.assert_allclose(plain, pd.read_csv(folder / "expected.csv").loc[chosen, plain.columns], atol=1e-9)


def test_gensims_c_v_against_gensim_itself(tmp_path):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    random = np.random.default_rng(0)
    texts = [[f"w{n}" for n in random.zipf(1.3, random.integers(1, 400)) % 60] for _ in range(30)]
    topics = [[f"w{n}" for n in random.permutation(60)[:6]] for _ in range(4)]
    theirs = CoherenceModel(topics=topics, texts=texts, dictionary=Dictionary(texts), processes=1)
    ours = score_topics(index_of(map(" ".join, texts), tmp_path), topics, ["gensim_c_v"])
    assert ours.scores["gensim_c_v"] == pytest.approx(theirs.get_coherence_per_topic(), abs=1e-9)


@pytest.fixture(scope="module")
def sports(tmp_path_factory):
    lines = ["The teams scored goals in the league match.", "Rain and snow fell on a cold hill.", "A team coach spoke."]
    return index_of(
        lines * 3 + ["apple pear fig plum lime kiwi mango melon grape"], tmp_path_factory.mktemp("s"), Tokeniser()
    )


def test_npmi_by_hand(sports):
    # Ten documents, each one window: "team" is in six, and "goal" in three of those.
    assert score_topics(sports, ["team goal"], ["npmi"]).scores["npmi"] == pytest.approx(
        np.log(0.3 / 0.18) / -np.log(0.3)
    )
    assert score_topics(sports, ["team goal"], ["npmi"], floor="palmetto").scores["npmi"] == 0


def test_an_unseen_pair_can_count_as_nothing(sports):
    topics, measures = ["team rain", "team goal", "team goal rain"], ["npmi", "c_p"]
    usual, neutral = (score_topics(sports, topics, measures, neutral_unseen=n) for n in (False, True))
    for name in measures:
        seen = usual.scores[name][1]
        assert usual.scores[name][0] < -0.5 and neutral.scores[name] == pytest.approx([0, seen, seen / 3], abs=1e-9)
    assert neutral.unseen_pairs.tolist() == usual.unseen_pairs.tolist() == [1, 0, 2 / 3]


def test_the_floor_scales_with_the_index(sports, monkeypatch):
    monkeypatch.setattr("advtopics.coherence.scoring.PALMETTO_TOKENS", sports.n_tokens * 25)  # a floor of 4
    assert score_topics(sports, ["team goal"], ["npmi"]).scores["npmi"] == 0


def test_topic_words_are_normalised_and_a_lemma_counts_once(sports):
    frame = score_topics(sports, ["team goal league", "Teams GOALS team leagues", "team teams"], list(WINDOWS)).frame()
    assert frame.loc[0].tolist() == frame.loc[1].tolist()
    assert not frame.loc[2, list(WINDOWS)].any()


def test_a_phrase_is_counted_where_its_words_follow_each_other(tmp_path):
    lines = ["the credit cards have a fee", "card and credit", "bank credit", "card fee", "credit card bank"]
    index, pairs = index_of(lines, tmp_path, Tokeniser()), np.array([[0, 1]])
    (counts,) = index.count(["credit card", "fee"], pairs, [Window("document")]).values()
    assert (counts.words.tolist(), counts.pairs.tolist()) == ([2, 2], [1])
    result = score_topics(index, ["Credit_Cards fee", "fee card_bank fee_credit"], ["umass"])
    assert result.scores["umass"][0] == pytest.approx(np.log(1 / 2)) and result.missing_words == ["fee_credit"]


def test_missing_words_are_named_and_scores_stay_finite(sports):
    result = score_topics(sports, ["team zebra rain the", "quark gluon"], list(WINDOWS))
    assert result.missing_words == ["zebra", "the", "quark", "gluon"]
    assert result.coverage.tolist() == [0.5, 0] and result.unseen_pairs.tolist() == [1, 1]
    assert np.isfinite(result.frame().to_numpy()).all() and result.frame().attrs["index"]["id"] == sports.id


def test_a_topics_score_does_not_depend_on_the_others(sports):
    topics = ["team goal", "apple pear fig plum lime kiwi mango melon grape rain snow team", "rain snow hill"]
    alone = pd.concat([score_topics(sports, [topic], list(WINDOWS)).frame() for topic in topics])
    np.testing.assert_array_equal(score_topics(sports, topics, list(WINDOWS)).frame(), alone)


def test_a_collapsed_model_is_named(sports):
    result = score_topics(sports, ["team goal league"] * 5)
    assert result.diversity == 0.2 and "collapsed" in result.warning


@pytest.mark.parametrize(
    ("topics", "options", "message"),
    [(["team"], {}, "Topic 0 has 1 word"), ([], {}, "no topics"), (["a b"], {"measures": ["cv"]}, 'mean "c_v"')]
    + [(["a b"], {"gamma": 0.5}, "Gamma"), (["a b"], {"floor": "low"}, 'no floor "low"')],
)
def test_bad_requests(sports, topics, options, message):
    with pytest.raises(InputError, match=message):
        score_topics(sports, topics, **options)
