# The first stage checks this file before anything trains. docs/pipeline.md explains each part.

# Every model is fitted at this number of topics, beside the profile's sweep. `dvc metrics show` reports at it.
k: 20
# demo (minutes, no network), cpu (hours) or full (a GPU).
profile: demo
# A folder holding corpora/<name>/ and wikipedia/, used in place of downloads.
mirror: null
# Any label here refits everything, ignoring the ledger and all fits stored under another label.
refit: null
# The models whose scores `dvc metrics show`, `dvc exp diff` and `make compare` list.
compare:
- tomcat
- stomcat
- tigan
- lda

profiles:
  demo:
    sweep: # topic numbers of ToMCAT's tables
    - 12
    - 20
    seeds:
    - 0
    max_documents: null
    max_vocabulary: null
    wikipedia_files: null
    writer_steps: 200 # of TIGAN's sentence writer
    settings: # by estimator; a model's own settings come after these
      ToMCAT: &demo_gan
        n_steps: 200
        learning_rate: 0.003
      SToMCAT: *demo_gan
      ATM: *demo_gan
      BAT: *demo_gan
      NVDM:
        n_steps: 400
        batch_size: 64
      ProdLDA: &demo_vae
        n_steps: 400
        batch_size: 64
        learning_rate: 0.004
      Scholar: *demo_vae
      SupervisedScholar: *demo_vae
      LDA: &demo_gibbs
        n_sweeps: 200
      LDAKMeans: *demo_gibbs
      SLDA:
        n_iterations: 10
      ToMCATPlus:
        n_steps: 100
        batch_size: 64
      TIGAN: &demo_tigan
        n_steps: 200
        n_trials: 2
        hidden: 64
        critic_hidden: 32
      TIGANPlus: *demo_tigan
  cpu:
    sweep: &paper_sweep
    - 20
    - 30
    - 50
    - 75
    - 100
    seeds:
    - 0
    headline_seeds: # further seeds for `headline` models, at `headline_sweep`'s topic numbers (null is all)
    - 1
    - 2
    headline_sweep:
    - 20
    - 50
    - 100
    k_corpora: # where a k outside the sweep is fitted; null is everywhere
    - 20ng
    max_documents: 20000 # of each split
    max_vocabulary: null
    wikipedia_files: 8 # null is all
    # A test holds both real profiles to results/published/stated_settings.csv. The baselines' defaults are as tuned.
    settings:
      ToMCAT: &cpu_gan
        n_steps: 4000
        learning_rate: 0.0001
      SToMCAT: *cpu_gan
      TIGAN:
        n_steps: 1000
        learning_rate: 0.0005
        hidden: 1000
        critic_hidden: 500
        averaged_share: 0.25
  full:
    sweep: *paper_sweep
    seeds:
    - 0
    - 1
    - 2
    max_documents: null
    max_vocabulary: null
    wikipedia_files: null
    writer_steps: 10000
    settings: # those of `cpu`, trained longer
      ToMCAT: &full_gan
        n_steps: 10000
        learning_rate: 0.0001
      SToMCAT: *full_gan
      TIGAN:
        n_steps: 5000
        learning_rate: 0.0005
        hidden: 1000
        critic_hidden: 500
        averaged_share: 0.25
      BAT:
        n_steps: 7500
      ATM:
        n_steps: 5000
      NVDM: &full_vae
        n_steps: 50000
      ProdLDA: *full_vae
      Scholar: *full_vae
      SupervisedScholar: *full_vae
      LDA: &full_gibbs
        n_sweeps: 2000
      LDAKMeans: *full_gibbs
      SLDA:
        n_iterations: 50

# Values that several entries below share. They stand here so that any entry can be deleted.
lists:
  built_in: &built_in src/advtopics/corpora/manifest.yaml
  both: &both
  - topics
  - clusters
  real: &real
  - cpu
  - full
  topics: &topics
  - topics
  clusters: &clusters
  - clusters
  development: &development
  - 20ng
  - agnews
  short_sweep: &short_sweep
  - 20
  - 50
  tomcat_ablated: &tomcat_ablated
  - demo
  - 20ng
  smallest: &smallest
  - 20
  tigan_ablated: &tigan_ablated
  - demo
  - 20ng
  - agnews
  - dbpedia
  - stackoverflow
  tigan_varied: &tigan_varied
  - 20ng
  - agnews
  - dbpedia

# A corpus is prepared for each of its studies: `topics` is ToMCAT's paper and `clusters` is TIGAN's.
# `skip: <reason>` leaves one out, and the tables say so. For your own text, see docs/own-data.md.
corpora:
  demo:
    source: *built_in
    studies: *both
    profiles:
    - demo
    skip: null
  20ng:
    source: *built_in
    studies: *both
    profiles: *real
    skip: null
  dbpedia:
    source: *built_in
    studies: *both
    profiles: *real
    skip: null
  nyt:
    source: *built_in
    studies: *topics
    profiles: *real
    skip: null
  grolier:
    source: *built_in
    studies: *topics
    profiles: *real
    skip: no copy could be obtained
  agnews:
    source: *built_in
    studies: *clusters
    profiles: *real
    skip: null
  stackoverflow:
    source: *built_in
    studies: *clusters
    profiles: *real
    skip: null
  yahoo:
    source: *built_in
    studies: *clusters
    profiles: *real
    skip: null
  huffpost:
    source: *built_in
    studies: *clusters
    profiles: *real
    skip: null
  gigaword:
    source: *built_in
    studies: *clusters
    profiles: *real
    skip: null

# A model runs on each corpus that shares a study with it, unless `corpora` or `profiles` narrows that.
# `estimator` is an id in src/advtopics/models/registry.py, or any importable class with scikit-learn's interface, and
# `settings` are its arguments. In its place, `folder` names topics that another program found.
# `title` names it in the tables, in place of the registry's title or its own name.
# `headline: false` runs it last, and without the further seeds. `sweep` narrows the profile's topic numbers.
# `curves` lists the corpora on which it is also scored during training, at the smallest and the largest K.
# `varies` names the model that it differs from in one setting; the report gives the difference.
# Put no comment on the line of an anchor (&name): `dvc exp run -S` would then write a broken file.
models:
  tomcat:
    estimator: tomcat.ToMCAT
    studies: *topics
    curves: *development
    settings:
      word_cycle: 2.0
      topic_cycle: 0.2
  stomcat:
    estimator: stomcat.SToMCAT
    studies: *topics
    curves: *development
  tigan:
    estimator: tigan.TIGAN
    studies: *clusters
    curves: *development
    sentences: # corpora on which it also writes sentences
    - demo
    - dbpedia
    - gigaword
    settings:
      code_floor: 0.15
      noise_size: 200
  lda:
    estimator: lda.LDA
    studies: *topics
    curves: *development
  # Our models, and today's peers.
  graph-topics:
    estimator: graph_topics.GraphTopics
    studies: *both
    sweep: *short_sweep
  tomcat-plus:
    estimator: tomcat_plus.ToMCATPlus
    studies: *topics
    sweep: *short_sweep
  tigan-plus:
    estimator: tigan_plus.TIGANPlus
    studies: *clusters
  tigan-plus-pretrained:
    estimator: tigan_plus.TIGANPlus
    studies: *clusters
    profiles: *real
    sentences:
    - dbpedia
    settings:
      pretrained: true
  nmf:
    estimator: nmf.NMF
    studies: *topics
    sweep: *short_sweep
  lda-auto:
    estimator: lda.LDA
    title: LDA, tomotopy's defaults
    studies: *topics
    sweep: *short_sweep
    settings:
      alpha: 0.1
      beta: 0.01
      learn_alpha: true
  sentence-kmeans:
    estimator: sentence_kmeans.SentenceKMeans
    studies: *clusters
    profiles: *real
  mean-vectors-kmeans:
    estimator: mean_vectors.MeanVectorKMeans
    studies: *clusters
  # The papers' baselines.
  nvdm:
    estimator: nvdm.NVDM
    studies: *both
    curves: *development
  prodlda:
    estimator: prodlda.ProdLDA
    studies: *both
    curves: *development
  scholar:
    estimator: scholar.Scholar
    studies: *topics
    curves: *development
  atm:
    estimator: atm.ATM
    studies: *topics
    curves: *development
  bat:
    estimator: bat.BAT
    studies: *topics
    curves: *development
  slda:
    estimator: slda.SLDA
    studies: *topics
  scholar-labels:
    estimator: scholar.SupervisedScholar
    studies: *topics
    curves: *development
  sent2vec-kmeans:
    estimator: sent2vec.Sent2VecKMeans
    studies: *clusters
  lda-kmeans:
    estimator: lda_kmeans.LDAKMeans
    studies: *clusters
  lda-few:
    estimator: lda.LDA
    title: LDA, few topics
    studies: *clusters
    curves: *development
    settings:
      alpha: 0.1
  keywords:
    estimator: keywords.KeywordEnrichment
    studies: *clusters
  # The papers' ablations.
  tomcat-no-cycles:
    estimator: tomcat.ToMCAT
    title: ToMCAT, no cycles
    studies: *topics
    varies: tomcat
    corpora: *tomcat_ablated
    curves: *development
    settings:
      word_cycle: 0.0
      topic_cycle: 0.0
  tomcat-no-word-cycle:
    estimator: tomcat.ToMCAT
    title: ToMCAT, no word cycle
    studies: *topics
    varies: tomcat
    corpora: *tomcat_ablated
    sweep: *smallest
    settings:
      word_cycle: 0.0
  tomcat-no-topic-cycle:
    estimator: tomcat.ToMCAT
    title: ToMCAT, no topic cycle
    studies: *topics
    varies: tomcat
    corpora: *tomcat_ablated
    sweep: *smallest
    settings:
      topic_cycle: 0.0
  tomcat-penalty:
    estimator: tomcat.ToMCAT
    title: ToMCAT, gradient penalty
    studies: *topics
    varies: tomcat
    corpora: *tomcat_ablated
    curves: *development
    settings:
      lipschitz: penalty
  tigan-linear:
    estimator: tigan.TIGAN
    title: TIGAN, linear Q
    studies: *clusters
    varies: tigan
    corpora: *tigan_ablated
    curves: *development
    settings:
      classifier: linear
  tigan-no-vectors:
    estimator: tigan.TIGAN
    title: TIGAN, no pretrained vectors
    studies: *clusters
    varies: tigan
    corpora: *tigan_ablated
    curves: *development
    settings:
      classifier: random
  tigan-no-clipping:
    estimator: tigan.TIGAN
    title: TIGAN, no loss clipping
    studies: *clusters
    varies: tigan
    corpora: *tigan_ablated
    curves: *development
    settings:
      code_floor: 0.0
  tigan-no-autoencoder:
    estimator: tigan.TIGAN
    title: TIGAN, no auto-encoder
    studies: *clusters
    varies: tigan
    corpora: *tigan_ablated
    curves: *development
    settings:
      autoencoder: false
  tigan-noise-50:
    estimator: tigan.TIGAN
    title: TIGAN, 50 noises
    studies: *clusters
    varies: tigan
    corpora: *tigan_ablated
    settings:
      noise_size: 50
  # What our own choices decide.
  tigan-clean-e:
    estimator: tigan.TIGAN
    title: TIGAN, E not noised
    studies: *clusters
    varies: tigan
    corpora: *tigan_varied
    settings:
      encoder_noise: 0.0
  tigan-one-trial:
    estimator: tigan.TIGAN
    title: TIGAN, one trial
    studies: *clusters
    varies: tigan
    corpora: *tigan_varied
    settings:
      n_trials: 1
  tigan-two-optimisers:
    estimator: tigan.TIGAN
    title: TIGAN, two optimisers
    studies: *clusters
    varies: tigan
    corpora: *tigan_varied
    curves: *development
    settings:
      shared_optimiser: false
  tigan-two-optimisers-no-clipping:
    estimator: tigan.TIGAN
    title: TIGAN, two optimisers, no loss clipping
    studies: *clusters
    varies: tigan-two-optimisers
    corpora: *tigan_varied
    settings:
      shared_optimiser: false
      code_floor: 0.0
  mean-vectors-uncentred:
    estimator: mean_vectors.MeanVectorKMeans
    title: Mean word vector + k-means, uncentred
    studies: *clusters
    varies: mean-vectors-kmeans
    profiles: *real
    settings:
      centre: false
  sent2vec-uncentred:
    estimator: sent2vec.Sent2VecKMeans
    title: sent2vec + k-means, uncentred
    studies: *clusters
    varies: sent2vec-kmeans
    profiles: *real
    settings:
      centre: false
  scholar-raw-counts:
    estimator: scholar.Scholar
    title: Scholar, its authors' raw counts
    studies: *topics
    varies: scholar
    profiles: *real
    sweep: *smallest
    settings:
      log_counts: false
  prodlda-authors-epsilon:
    estimator: prodlda.ProdLDA
    title: ProdLDA, its authors' epsilon
    studies: *topics
    varies: prodlda
    corpora:
    - dbpedia
    sweep:
    - 100
    settings:
      norm_epsilon: 0.001
  # Our models without one of their parts.
  tomcat-plus-plain-words:
    estimator: tomcat_plus.ToMCATPlus
    studies: *topics
    sweep: *short_sweep
    settings:
      coherent_words: false
  nmf-coherent-words:
    estimator: coherent_nmf.CoherentNMF
    studies: *topics
    sweep: *short_sweep
  tigan-plus-start:
    estimator: neighbours.NeighbourClusters
    studies: *clusters
  tigan-plus-pretrained-start:
    estimator: neighbours.NeighbourClusters
    studies: *clusters
    profiles: *real
    settings:
      pretrained: true
