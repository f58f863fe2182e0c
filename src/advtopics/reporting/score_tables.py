"""The tables of numbers: both papers', and those of our own models."""

from dataclasses import replace

from advtopics.experiments.recipes import NEUTRAL
from advtopics.models.registry import MODELS
from advtopics.reporting.results import Results, select, with_note
from advtopics.reporting.table import Cell, Table

Row = list[Cell | str]
SIZES = {"n_train": "Train", "n_test": "Test", "n_words": "Words", "n_classes": "Classes"}
SENTENCE_MEASURES = {
    "code_recovered": "Q recovers the code",
    "overlap_same_topic": "Overlap, one topic",
    "overlap_same_noise": "Overlap, one noise",
    "distinct": "Distinct sentences",
}


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


def corpus_statistics(results: Results) -> Table:
    rows: list[Row] = []
    for corpus in results.corpora("topics", "npmi"):
        ours = results.datasets.get((corpus, "topics"), {})
        paper = results.sizes.loc[corpus].to_dict() if corpus in results.sizes.index else {}
        note = results.data_note(corpus, "topics") if ours else results.absence(corpus)
        cells = (Cell(ours.get(size), paper=paper.get(size), note=note, digits=0) for size in SIZES)
        rows.append([results.label(corpus, "topics"), *cells])
    caption = "Documents with at least one word of the vocabulary."
    return Table("tomcat_table1", "ToMCAT Table 1: corpora", caption, ["Corpus", *SIZES.values()], rows)


def _coherence_rows(results: Results, models: list[str], metrics: list[str], ks: list[int] | None) -> list[Row]:
    rows: list[Row] = []
    for corpus in results.corpora("topics", "npmi"):
        for model in models:
            cells = [results.cell("topics", corpus, model, metric, ks) for metric in metrics]
            if cells[0].paper is not None or results.topic_numbers(model, corpus, "topics"):
                # A fit that exists but lacks a score has no labels or no encoder.
                filled = [
                    Cell() if c.value is None and c.paper is None and cells[0].value is not None else c for c in cells
                ]
                rows.append([results.label(corpus, "topics"), results.model_title(model), *filled])
    return rows


def coherence(results: Results) -> Table:
    metrics = ["c_a", "c_p", "npmi", "diversity", "unseen_pairs"]
    caption = (
        f"Wikipedia coherence of the top ten words, averaged over K = {_listed(results.grid['sweep'])}. "
        "C_A has gamma 2. Unseen is the share of word pairs that never meet in the index. The paper's BAT row for "
        "DBpedia nearly repeats its NYT row, and is probably a copying slip."
    )
    rows = _coherence_rows(results, results.models("topics", "npmi") + results.rivals("topics"), metrics, None)
    header = ["Corpus", "Model", "C_A", "C_P", "NPMI", "Diversity", "Unseen"]
    return Table("tomcat_table2", "ToMCAT Table 2: coherence", caption, header, rows)


def coherence_by_k(results: Results) -> Table:
    """Where ToMCAT stands against its two strongest rivals at each K, and what may explain it."""
    metrics, rows = ["npmi", "npmi" + NEUTRAL, "unseen_pairs", "diversity", "c_p", "c_a"], list[Row]()
    for corpus in results.corpora("topics", "npmi"):
        for k in results.topic_numbers("tomcat", corpus, "topics"):
            for model in ("tomcat", "lda", "scholar", *results.newcomers("topics")):
                cells = [results.cell("topics", corpus, model, metric, [k]) for metric in metrics]
                if cells[0].value is not None:
                    rows.append([results.label(corpus, "topics"), str(k), results.model_title(model), *cells])
    caption = (
        "A pair of words that never meets in the index scores about −0.4. The second NPMI counts each such pair as 0, "
        "which shows how much of a gap may be the index's smallness."
    )
    header = ["Corpus", "K", "Model", "NPMI", "NPMI, unseen as 0", "Unseen", "Diversity", "C_P", "C_A"]
    return Table("coherence_by_k", "Beside Figure 2: ToMCAT, LDA and Scholar at each K", caption, header, rows)


def accuracy(results: Results) -> Table:
    sweep, rows = results.grid["sweep"], list[Row]()
    for corpus in results.corpora("topics", "accuracy"):
        for model in results.models("topics", "accuracy") + results.other_models("topics", "accuracy"):
            cells = [results.cell("topics", corpus, model, "accuracy", [k]) for k in sweep]
            ours, paper = (
                [v for cell in cells if (v := getattr(cell, side)) is not None] for side in ("value", "paper")
            )
            mean = results.cell("topics", corpus, model, "accuracy")
            lowest, highest, span = (
                Cell(summary(ours) if ours else None, paper=summary(paper) if paper else None, note=mean.note)
                for summary in (min, max, lambda values: max(values) - min(values))
            )
            rows.append(
                [results.label(corpus, "topics"), results.model_title(model), *cells, lowest, mean, highest, span]
            )
    header = ["Corpus", "Model", *(f"K={k}" for k in sweep), "Min", "Mean", "Max", "Range"]
    return Table("tomcat_table4", "ToMCAT Table 4: classification", "Accuracy on the test split.", header, rows)


def beyond_tomcat(results: Results) -> list[Table]:
    """Our models and their peers, at each topic number that all of them have."""
    others = [name for name in results.other_models("topics", "npmi") if not results.grid["models"][name].get("varies")]
    have = [set(select(results.scores, study="topics", model=model)["k"]) for model in others]
    have = [ks for model, ks in zip(others, have, strict=True) if model in MODELS] or have
    header = ["Corpus", "Model", "NPMI × diversity", "NPMI", "Diversity", "Voted accuracy"]
    caption = (
        "graph-topics is tomcat-plus without its networks. In tomcat-plus-plain-words, words do not rank higher for "
        "going together. Topics vote on the test split."
    )
    return [
        Table(
            f"beyond_tomcat_k{k}",
            f"Our topic model and its peers at K = {k}",
            caption,
            header,
            _coherence_rows(results, ["tomcat", "lda", *others], ["quality", "npmi", "diversity", "voted"], [k]),
        )
        for k in sorted(set.intersection(*have) if have else [])
    ]


def _by_corpus(results: Results, name: str, title: str, caption: str, metric: str, like: str) -> Table:
    """Models by corpora, times 100, laid out like the paper's table of the measure ``like``."""
    corpora = results.corpora("clusters", like)
    models = results.models("clusters", like) + results.other_models("clusters", like)
    rows: list[Row] = [
        [
            results.model_title(model),
            *(results.cell("clusters", corpus, model, metric, scale=100) for corpus in corpora),
        ]
        for model in models
    ]
    return Table(name, title, caption, ["Model", *(results.label(corpus, "clusters") for corpus in corpora)], rows)


def clustering(results: Results) -> list[Table]:
    voted = (
        "Voted accuracy in per cent, with K the number of classes. A document with no word of the vocabulary counts as "
        "wrong, except for models with sentence vectors. Rows below TIGAN's ablations are not in the paper; a model "
        "named -start is that model before any adversarial training."
    )
    matched, nmi = "Accuracy in per cent when each class gets one topic.", "Normalised mutual information, times 100."
    return [
        _by_corpus(results, "tigan_table1", "TIGAN Table 1: voted accuracy", voted, "voted", "voted"),
        _by_corpus(
            results, "tigan_table1_one_to_one", "Beside Table 1: one-to-one accuracy", matched, "one_to_one", "voted"
        ),
        _by_corpus(results, "tigan_table1_nmi", "Beside Table 1: NMI", nmi, "nmi", "voted"),
    ]


def cluster_coherence(results: Results) -> Table:
    caption = (
        "gensim's C_v of the top ten words on Wikipedia, times 100, then their diversity. Gigaword has K = 10. "
        "Our graph models rank words a little higher for going together in the training corpus; the others do not."
    )
    arguments = "tigan_table2", "TIGAN Table 2: coherence", caption
    table, diversity = (_by_corpus(results, *arguments, metric, "gensim_c_v") for metric in ("gensim_c_v", "diversity"))

    def noted(cell: Cell | str, share: Cell | str) -> Cell | str:
        if isinstance(cell, str) or isinstance(share, str) or share.value is None:
            return cell
        return replace(cell, note=with_note(f"{share.value:.0f}% distinct", cell.note))

    return replace(table, rows=[list(map(noted, *rows)) for rows in zip(table.rows, diversity.rows, strict=True)])


def disentanglement(results: Results) -> Table:
    measured = select(results.scores, metric="code_recovered")[["corpus", "model", "k"]].drop_duplicates()
    rows: list[Row] = []
    for corpus, model, k in measured.itertuples(index=False):
        cells = (results.cell("clusters", corpus, model, metric) for metric in SENTENCE_MEASURES)
        rows.append([results.label(corpus, "clusters"), results.model_title(model), Cell(1 / k), *cells])
    caption = (
        "A sentence is written for each topic and each of 30 noises. Overlap is the Jaccard index of two sentences' "
        "vocabulary words. Disentangled means that the code is recovered and sentences of one noise barely overlap."
    )
    header = ["Corpus", "Model", "Chance", *SENTENCE_MEASURES.values()]
    return Table("tigan_disentanglement", "Disentanglement, measured", caption, header, rows)
