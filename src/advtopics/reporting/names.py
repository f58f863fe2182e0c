"""How corpora and measures are named in the reports. A model's title is in the registry."""

CORPORA = {
    "nyt": "NYT",
    "grolier": "Grolier",
    "dbpedia": "DBpedia",
    "20ng": "20NG",
    "yahoo": "Yahoo",
    "stackoverflow": "StackOverflow",
    "agnews": "AG News",
    "huffpost": "HuffPost",
    "gigaword": "Gigaword",
}
PAPERS = {"topics": "ToMCAT", "clusters": "TIGAN"}
MEASURES = {"c_a": "C_A", "c_p": "C_P", "npmi": "NPMI", "voted": "voted accuracy", "gensim_c_v": "C_v"}
MEASURES |= {"one_to_one": "one-to-one accuracy", "quality": "NPMI × diversity"}
DEVELOPMENT_CORPORA = {"topics": ("20ng", "agnews"), "clusters": ("20ng", "agnews", "dbpedia")}
# Also consulted, but only for our own models.
CONSULTED_CORPORA = {"topics": ("dbpedia",), "clusters": ("yahoo", "stackoverflow", "huffpost")}


def measure(metric: str) -> str:
    return MEASURES.get(metric, metric)
