"""How models, corpora and measures are named in the reports."""

MODELS = {
    "nvdm": "NVDM",
    "prodlda": "ProdLDA",
    "atm": "ATM",
    "bat": "BAT",
    "lda": "LDA",
    "scholar": "Scholar",
    "tomcat": "ToMCAT",
    "slda": "sLDA",
    "scholar-labels": "Scholar with labels",
    "stomcat": "sToMCAT",
    "mean-vectors-kmeans": "Mean word vector + k-means",
    "sent2vec-kmeans": "sent2vec + k-means",
    "lda-kmeans": "LDA + k-means",
    "lda-few": "LDA, few topics",
    "keywords": "Keyword enrichment (weakly supervised approximation)",
    "tigan": "TIGAN",
    "tigan-no-clipping": "TIGAN, no loss clipping",
    "tigan-no-autoencoder": "TIGAN, no auto-encoder",
    "tigan-no-vectors": "TIGAN, no pretrained vectors",
    "tigan-linear": "TIGAN, linear Q",
    "tigan-noise-50": "TIGAN, 50 noises",
    "nmf": "NMF",
    "nmf-coherent-words": "NMF with our choice of words",
    "lda-auto": "LDA, tomotopy's defaults",
    "sentence-kmeans": "Sentence vectors + k-means",
}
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
MEASURES = {"c_a": "C_A", "c_p": "C_P", "npmi": "NPMI", "voted": "voted accuracy", "gensim_c_v": "C_v"}
MEASURES |= {"one_to_one": "one-to-one accuracy", "quality": "NPMI × diversity"}
DEVELOPMENT_CORPORA = {"topics": ("20ng", "agnews"), "clusters": ("20ng", "agnews", "dbpedia")}
# Also consulted, but only for our own two models.
CONSULTED_CORPORA = {"topics": ("dbpedia",), "clusters": ("yahoo", "stackoverflow", "huffpost")}


def model(name: str) -> str:
    return MODELS.get(name, name)
