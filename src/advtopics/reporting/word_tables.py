"""The tables of topic words and generated sentences. They show the first seed and the first topics, not the best."""

from advtopics.reporting import names
from advtopics.reporting.results import Results, outdated_note, with_note
from advtopics.reporting.table import Cell, Table

TOMCAT_K = 50
WITHHELD = "withheld: the corpus's licence forbids republishing text made from it"


def _stand_ins(results: Results, study: str, *corpora: str) -> list[str]:
    """The paper's corpora for a table; the demo shows its own in their place."""
    return results.corpora(study, "npmi")[:1] if results.profile == "demo" else list(corpora)


def _topics(
    results: Results, name: str, title: str, model: str, study: str, corpora: list[str], limit: int | None = None
) -> Table:
    rows: list[list[Cell | str]] = []
    for corpus in corpora:
        fit, label = results.fit(model, corpus, study, TOMCAT_K), results.label(corpus, study)
        if fit is None:
            rows.append([label, "", results.absence(corpus)])
            continue
        label = with_note(label, outdated_note(fit["faults"]))
        if not fit["topics"]:
            rows.append([label, "", f"private; to read them here, run: advtopics bench topics {model} {corpus}"])
        rows += [[label, f"{n + 1} of {fit['k']}", words] for n, words in enumerate(fit["topics"][:limit])]
    caption = f"{results.model_title(model)}, first seed." + (
        f" The first {limit} topics, not a selection." if limit else ""
    )
    return Table(name, title, caption, ["Corpus", "Topic", "Words"], rows)


def tomcat_topics(results: Results) -> list[Table]:
    nyt = _stand_ins(results, "topics", "nyt")
    return [
        _topics(results, "tomcat_table3", "ToMCAT Table 3: eight topics", "tomcat", "topics", nyt, 8),
        _topics(results, "tomcat_table5", "ToMCAT Table 5: all of ToMCAT's topics", "tomcat", "topics", nyt),
        _topics(results, "tomcat_table6", "ToMCAT Table 6: all of LDA's topics", "lda", "topics", nyt),
    ]


def tigan_topics(results: Results) -> list[Table]:
    shown, yahoo = _stand_ins(results, "clusters", "dbpedia", "gigaword"), _stand_ins(results, "clusters", "yahoo")
    return [_topics(results, "tigan_table3", "TIGAN Table 3: three topics", "tigan", "clusters", shown, 3)] + [
        _topics(
            results,
            f"tigan_table{n}",
            f"TIGAN Table {n}: topics of {results.model_title(model)}",
            model,
            "clusters",
            yahoo,
        )
        for n, model in enumerate(("tigan", "prodlda", "nvdm", "lda-few"), 7)
    ]


def own_topics(results: Results) -> list[Table]:
    """Some of each added model's, and for each added corpus, those of the first model in params.yaml that ran on it."""
    tables = []
    for study in names.PAPERS:
        for name in results.newcomers(study):
            corpora = [corpus for corpus in results.corpora(study, "npmi") if results.fit(name, corpus, study)]
            title = f"Topics of {results.model_title(name)} ({study})"
            tables.append(_topics(results, f"model_{name}_{study}", title, name, study, corpora, 3))
    for corpus, study in results.datasets:
        model = next((m for m in results.grid["models"] if results.fit(m, corpus, study)), None)
        if model and corpus not in (*names.CORPORA, "demo"):
            tables.append(
                _topics(results, f"{study}_{corpus}", f"Topics of {corpus} ({study})", model, study, [corpus])
            )
    return tables


def _sentences(results: Results, number: int, corpora: list[str], across_topics: bool) -> Table:
    rows: list[list[Cell | str]] = []
    for corpus in corpora:
        fit, label = results.fit("tigan", corpus, "clusters"), results.label(corpus, "clusters")
        label = with_note(label, outdated_note(fit["faults"] if fit else []))
        if fit is None or "sentences" not in fit:
            rows.append([label, "", WITHHELD if fit and "code_recovered" in fit["scores"] else results.absence(corpus)])
            continue
        sentences = [topic[0] for topic in fit["sentences"][:3]] if across_topics else fit["sentences"][1]
        rows += [[label, str(n), sentence] for n, sentence in enumerate(sentences, 1)]
    what = "one noise across the topics of Table 3" if across_topics else "topic 2 of Table 3 across noises"
    caption = "Written by the LSTM from generated bags of words. They are not statements of fact."
    header = ["Corpus", "Topic" if across_topics else "Noise", "Sentence"]
    return Table(f"tigan_table{number}", f"TIGAN Table {number}: {what}", caption, header, rows)


def tigan_sentences(results: Results) -> list[Table]:
    return [
        _sentences(results, 4, _stand_ins(results, "clusters", "dbpedia", "gigaword"), across_topics=True),
        _sentences(results, 5, _stand_ins(results, "clusters", "dbpedia"), across_topics=False),
        _sentences(results, 6, _stand_ins(results, "clusters", "gigaword"), across_topics=False),
    ]
