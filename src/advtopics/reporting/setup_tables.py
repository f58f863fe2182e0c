"""The tables of what ran: the data, and each model's schedule."""

from advtopics.reporting import names
from advtopics.reporting.results import Results, outdated_note, with_note
from advtopics.reporting.table import Table

SCHEDULE = "n_steps n_trials n_sweeps n_iterations n_epochs batch_size learning_rate hidden critic_hidden"


def data_table(results: Results) -> Table:
    rows = []
    for (corpus, study), dataset in results.datasets.items():
        source = "the whole source" if dataset["upstream"] else "a sample of the source"
        if dataset["capped"]:
            source += ", capped by the profile"
        sizes = (f"{dataset[size]:,}" for size in ("n_train", "n_test", "n_words"))
        rows.append(
            [results.title(corpus), names.PAPERS[study], with_note(source, results.data_note(corpus, study)), *sizes]
        )
    for corpus, reason in results.grid["skipped"].items():
        rows.append([names.CORPORA.get(corpus, corpus), "", f"skipped: {reason}", "", "", ""])
    caption = "Scores on a sample cannot be compared with the papers' digit for digit."
    return Table("data", "Data", caption, ["Corpus", "Prepared for", "What ran", "Train", "Test", "Words"], rows)


def schedule_table(results: Results) -> Table:
    rows = []
    for model in results.grid["models"]:
        fits = [fit for fit in results.fits if fit["model"] == model]
        settings = min(fits, key=lambda fit: len(fit["faults"]))["settings"] if fits else {}
        if shown := ", ".join(f"{name} {settings[name]}" for name in SCHEDULE.split() if name in settings):
            faults = (fault for fit in fits for fault in fit["faults"])
            rows.append([results.model_title(model), with_note(shown, outdated_note(faults))])
    return Table("schedules", "Schedules", "One for all corpora and topic numbers.", ["Model", "Settings"], rows)
