"""What each ablation and each of our own choices decides: a variant's scores less those of the model that it varies."""

from advtopics.reporting import names
from advtopics.reporting.differences import difference, difference_text
from advtopics.reporting.results import Results, select
from advtopics.reporting.table import Table

METRICS = {"topics": ("npmi", "diversity", "voted"), "clusters": ("voted", "gensim_c_v")}
CAPTION = (
    "Each row changes only what it names. Figures are its scores less the unchanged model's, with 95% "
    "intervals paired by seed; voted accuracy and C_v are in points."
)


def _change(results: Results, variant: str, base: str) -> str:
    ours, theirs = (results.recipes.settings(results.profile, model) for model in (variant, base))
    return ", ".join(
        f"{name} {value}, not {theirs.get(name)}" for name, value in ours.items() if value != theirs.get(name)
    )


def variant_table(results: Results, study: str) -> list[Table]:
    rows = []
    for variant, planned in results.grid["models"].items():
        if not (base := planned.get("varies")) or base not in results.grid["models"]:
            continue
        scores = select(results.scores, study=study, model=[variant, base])
        for corpus, k in select(scores, model=variant)[["corpus", "k"]].drop_duplicates().itertuples(index=False):
            cells = {metric: select(scores, corpus=corpus, k=k, metric=metric) for metric in METRICS[study]}
            changes = [
                difference_text(difference(cell, variant, base, paired=True), metric) if len(cell) else ""
                for metric, cell in cells.items()
            ]
            place = results.label(corpus, study), str(k)
            rows.append([results.model_title(variant), _change(results, variant, base), *place, *changes])
    header = ["Model", "Setting", "Corpus", "K", *map(names.measure, METRICS[study])]
    title = f"What each choice decides in {names.PAPERS[study]}'s study"
    return [Table(f"variants_{study}", title, CAPTION, header, rows)] if rows else []
