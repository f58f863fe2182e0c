import json
import pprint

import pytest

from advtopics.documents.topic_lists import read_topics

TOPICS = [["team", "game", "5g", "credit_card"], ["oil", "c++", "covid-19", "price"]]
WEIGHED = [[(word, 0.09) for word in topic] for topic in TOPICS]
GENSIM = [(n, " + ".join(f'{weight:.3f}*"{word}"' for word, weight in topic)) for n, topic in enumerate(WEIGHED)]


def each(pattern, separator=" ", word="{}", first=0):
    lines = (pattern.format(n=n, words=separator.join(map(word.format, t))) for n, t in enumerate(TOPICS, first))
    return "\n".join(lines)


FORMS = [
    each("{words}"),
    each("{words}", ","),
    each("{words}", ", ").replace("credit_card", "credit card"),
    each("{words}", "\t"),
    each("{n}\t0.25\t{words} "),
    each("{n}\t5\t{words} "),
    each("{n}\t0,25\t{words} "),
    each("{n}. {words}", first=1),
    each("{n}) {words}", "; ", first=1),
    each("Topic {n}: {words}"),
    each("Topic #{n} (12.5% of tokens): {words}", ", "),
    each("- {words}"),
    each("{words}", word="{} 0.09"),
    each("{words}", word="{}:0.09"),
    each("{words}", ", ", word="{} (0.09)"),
    "topic,words\n" + each("{n},{words}"),
    "topic,words\n" + each('{n},"{words}"', ", "),
    each("Topic {n}:\n{words}\n"),
    "\n".join(map(str, GENSIM)),
    str(GENSIM),
    pprint.pformat(GENSIM, width=40),
    str(list(enumerate(WEIGHED))),
    "\n".join(map(str, WEIGHED)),
    "\n".join(map(str, TOPICS)),
    json.dumps(TOPICS),
    json.dumps(dict(enumerate(TOPICS)), indent=1),
    json.dumps(TOPICS, indent=1),
]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_the_same_topics(tmp_path, text):
    (tmp_path / "topics.txt").write_text(text + "\n")
    assert read_topics(tmp_path / "topics.txt", "utf-8") == TOPICS


def test_a_year_or_the_word_topic_is_a_word(tmp_path):
    (tmp_path / "topics.txt").write_text("1945 war army\n1969 moon topic\n")
    assert read_topics(tmp_path / "topics.txt", "utf-8") == [["1945", "war", "army"], ["1969", "moon", "topic"]]
