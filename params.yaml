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
        batch_size: 64
      SToMCAT: *demo_gan
      ATM: *demo_gan
      BAT: *demo_gan
      NVDM: &demo_vae
        n_steps: 400
        batch_size: 64
      ProdLDA: *demo_vae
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
    headline_sweep: &short_sweep
    - 20
    - 50
    k_corpora: # where a k outside the sweep is fitted; null is everywhere
    - 20ng
    max_documents: 20000 # of each split
    max_vocabulary: 3000
    wikipedia_files: 8 # null is all
    # No settings: the estimators' defaults are this profile's short schedules.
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
    settings: # the papers' learning rates and widths, and the authors' schedules where they give one
      ToMCAT: &paper_gan
        n_steps: 10000
        learning_rate: 0.0001
      SToMCAT: *paper_gan
      BAT: *paper_gan
      ATM:
        n_steps: 3000
        learning_rate: 0.0001
      NVDM:
        n_steps: 50000
        learning_rate: 0.00005
      ProdLDA: &paper_vae
        n_steps: 50000
        learning_rate: 0.002
      Scholar: *paper_vae
      SupervisedScholar: *paper_vae
      LDA: &paper_gibbs
        n_sweeps: 2000
      LDAKMeans: *paper_gibbs
      SLDA:
        n_iterations: 50
      TIGAN:
        n_steps: 10000
        learning_rate: 0.0005
        hidden: 1000
        critic_hidden: 500

# A corpus is prepared for each of its studies: `topics` is ToMCAT's paper and `clusters` is TIGAN's.
# `skip: <reason>` leaves one out, and the tables say so. For your own text, see docs/own-data.md.
corpora:
  demo:
    source: &built_in src/advtopics/corpora/manifest.yaml
    studies: &both
    - topics
    - clusters
    profiles:
    - demo
    skip: null
  20ng:
    source: *built_in
    studies: *both
    profiles: &real
    - cpu
    - full
    skip: null
  dbpedia:
    source: *built_in
    studies: *both
    profiles: *real
    skip: null
  nyt:
    source: *built_in
    studies: &topics
    - topics
    profiles: *real
    skip: null
  grolier:
    source: *built_in
    studies: *topics
    profiles: *real
    skip: no copy could be obtained
  agnews:
    source: *built_in
    studies: &clusters
    - clusters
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
# `estimator` is an id in src/advtopics/models/registry.py, and `settings` are that class's arguments.
# `title` names it in the tables, in place of the registry's title or its own name.
# `headline` models run first, and get the further seeds. `sweep` narrows the profile's topic numbers.
# Put no comment on the line of an anchor (&name): `dvc exp run -S` would then write a broken file.
models:
  tomcat:
    estimator: tomcat.ToMCAT
    studies: *topics
    headline: true
    settings:
      word_cycle: 2.0
      topic_cycle: 0.2
  stomcat:
    estimator: stomcat.SToMCAT
    studies: *topics
    headline: true
  tigan:
    estimator: tigan.TIGAN
    studies: *clusters
    headline: true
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
    headline: true
  # Our models, and today's peers.
  tomcat-plus:
    estimator: tomcat_plus.ToMCATPlus
    studies: *topics
    headline: true
    sweep: *short_sweep
  tigan-plus:
    estimator: tigan_plus.TIGANPlus
    studies: *clusters
    headline: true
  tigan-plus-pretrained:
    estimator: tigan_plus.TIGANPlus
    studies: *clusters
    headline: true
    profiles: *real
    sentences:
    - dbpedia
    settings:
      pretrained: true
  nmf:
    estimator: nmf.NMF
    studies: *topics
    headline: true
    sweep: *short_sweep
  lda-auto:
    estimator: lda.LDA
    title: LDA, tomotopy's defaults
    studies: *topics
    headline: true
    sweep: *short_sweep
    settings:
      alpha: 0.1
      beta: 0.01
      learn_alpha: true
  sentence-kmeans:
    estimator: sentence_kmeans.SentenceKMeans
    studies: *clusters
    headline: true
    profiles: *real
  mean-vectors-kmeans:
    estimator: mean_vectors.MeanVectorKMeans
    studies: *clusters
    headline: true
  # The papers' baselines.
  nvdm:
    estimator: nvdm.NVDM
    studies: *both
  prodlda:
    estimator: prodlda.ProdLDA
    studies: *both
  scholar:
    estimator: scholar.Scholar
    studies: *topics
    headline: true
  atm:
    estimator: atm.ATM
    studies: *topics
  bat:
    estimator: bat.BAT
    studies: *topics
  slda:
    estimator: slda.SLDA
    studies: *topics
    headline: true
  scholar-labels:
    estimator: scholar.SupervisedScholar
    studies: *topics
    headline: true
  sent2vec-kmeans:
    estimator: sent2vec.Sent2VecKMeans
    studies: *clusters
    headline: true
  lda-kmeans:
    estimator: lda_kmeans.LDAKMeans
    studies: *clusters
  lda-few:
    estimator: lda.LDA
    title: LDA, few topics
    studies: *clusters
    headline: true
    settings:
      alpha: 0.1
  keywords:
    estimator: keywords.KeywordEnrichment
    studies: *clusters
    headline: true
  # Ablations.
  tomcat-no-cycles:
    estimator: tomcat.ToMCAT
    studies: *topics
    headline: true
    corpora: &ablated
    - demo
    - 20ng
    settings:
      word_cycle: 0.0
      topic_cycle: 0.0
  tomcat-no-word-cycle:
    estimator: tomcat.ToMCAT
    studies: *topics
    corpora: *ablated
    sweep: *short_sweep
    settings:
      word_cycle: 0.0
  tomcat-no-topic-cycle:
    estimator: tomcat.ToMCAT
    studies: *topics
    corpora: *ablated
    sweep: *short_sweep
    settings:
      topic_cycle: 0.0
  tomcat-penalty:
    estimator: tomcat.ToMCAT
    studies: *topics
    headline: true
    corpora: *ablated
    settings:
      lipschitz: penalty
  tigan-linear:
    estimator: tigan.TIGAN
    title: TIGAN, linear Q
    studies: *clusters
    headline: true
    settings:
      classifier: linear
  tigan-no-vectors:
    estimator: tigan.TIGAN
    title: TIGAN, no pretrained vectors
    studies: *clusters
    headline: true
    settings:
      classifier: random
  tigan-no-clipping:
    estimator: tigan.TIGAN
    title: TIGAN, no loss clipping
    studies: *clusters
    headline: true
    settings:
      code_floor: 0.0
  tigan-no-autoencoder:
    estimator: tigan.TIGAN
    title: TIGAN, no auto-encoder
    studies: *clusters
    headline: true
    settings:
      autoencoder: false
  tigan-noise-50:
    estimator: tigan.TIGAN
    title: TIGAN, 50 noises
    studies: *clusters
    headline: true
    settings:
      noise_size: 50
  tomcat-plus-start:
    estimator: graph_topics.GraphTopics
    studies: *topics
    headline: true
    sweep: *short_sweep
  tomcat-plus-plain-words:
    estimator: tomcat_plus.ToMCATPlus
    studies: *topics
    headline: true
    sweep: *short_sweep
    settings:
      coherent_words: false
  nmf-coherent-words:
    estimator: coherent_nmf.CoherentNMF
    studies: *topics
    headline: true
    sweep: *short_sweep
  tigan-plus-start:
    estimator: neighbours.NeighbourClusters
    studies: *clusters
    headline: true
  tigan-plus-pretrained-start:
    estimator: neighbours.NeighbourClusters
    studies: *clusters
    headline: true
    profiles: *real
    settings:
      pretrained: true
