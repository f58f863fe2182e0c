# download -> preprocess -> plan -> train@model -> score -> collect -> render, with index feeding score.
# tests/test_stages.py checks that each stage's deps cover the code that it imports.
stages:
  download:
    foreach: ${corpora}
    do:
      cmd: python stages/download.py ${key}
      deps: &download_code
      - stages/download.py
      - stages/checkout.py
      - src/advtopics/errors.py
      - src/advtopics/files.py
      - src/advtopics/progress.py
      - src/advtopics/corpora/download.py
      - src/advtopics/corpora/manifest.py
      - src/advtopics/corpora/manifest.yaml
      - src/advtopics/corpora/wikipedia.py
      - src/advtopics/experiments/params.py
      - src/advtopics/experiments/paths.py
      - src/advtopics/experiments/sources.py
      - src/advtopics/experiments/store.py
      params:
      - profile
      - mirror
      - corpora.${key}.profiles
      - corpora.${key}.skip
      outs:
      - data/raw/${key}: # links, so that a change in the mirror shows as a changed output
          cache: false

  download-wikipedia:
    cmd: python stages/download.py wikipedia
    deps: *download_code
    params:
    - profile
    - mirror
    - profiles.${profile}.wikipedia_files
    outs:
    - data/wikipedia:
        cache: false

  preprocess:
    foreach: ${corpora}
    do:
      cmd: python stages/preprocess.py ${key}
      deps:
      - data/raw/${key}
      - ${item.source}
      - stages/preprocess.py
      - stages/checkout.py
      - src/advtopics/errors.py
      - src/advtopics/files.py
      - src/advtopics/progress.py
      - src/advtopics/corpora
      - src/advtopics/text
      - src/advtopics/experiments/params.py
      - src/advtopics/experiments/paths.py
      - src/advtopics/experiments/preprocess.py
      params:
      - profile
      - corpora.${key}
      - profiles.${profile}.max_documents
      - profiles.${profile}.max_vocabulary
      outs:
      - data/processed/${key}

  # Each model's job list holds the hash of every file that its fits import. So a train stage reruns when, and only
  # when, its own jobs or its own code change.
  plan:
    cmd: python stages/plan.py
    deps:
    - data/processed
    - stages/plan.py
    - stages/checkout.py
    - src/advtopics/__init__.py
    - src/advtopics/errors.py
    - src/advtopics/files.py
    - src/advtopics/progress.py
    - src/advtopics/corpora
    - src/advtopics/evaluation
    - src/advtopics/experiments
    - src/advtopics/models
    - src/advtopics/text
    params:
    - k
    - profile
    - refit
    - compare
    - profiles
    - corpora
    - models
    outs:
    - build/plan

  index:
    cmd: python stages/index.py
    deps:
    - data/wikipedia
    - stages/index.py
    - stages/checkout.py
    - src/advtopics/errors.py
    - src/advtopics/files.py
    - src/advtopics/progress.py
    - src/advtopics/coherence
    - src/advtopics/corpora/wikipedia.py
    - src/advtopics/text/tokeniser.py
    - src/advtopics/text/stop_words_en.txt
    - src/advtopics/experiments/code.py
    - src/advtopics/experiments/paths.py
    - src/advtopics/experiments/reference.py
    - src/advtopics/experiments/store.py
    outs:
    - data/index.json

  train:
    foreach: ${models}
    do:
      cmd: python stages/train.py ${key}
      deps:
      - build/plan/jobs/${key}.json
      - stages/train.py
      - stages/checkout.py
      outs:
      - build/runs/${key}.json

  score:
    cmd: python stages/score.py
    deps:
    - build/plan
    - build/runs
    - data/index.json
    - stages/score.py
    - stages/checkout.py
    - src/advtopics/errors.py
    - src/advtopics/files.py
    - src/advtopics/progress.py
    - src/advtopics/coherence
    - src/advtopics/corpora/wikipedia.py
    - src/advtopics/evaluation
    - src/advtopics/experiments
    - src/advtopics/text
    outs:
    - build/scores.json

  collect:
    cmd: python stages/collect.py
    deps:
    - build/plan
    - build/runs
    - build/scores.json
    - stages/collect.py
    - stages/checkout.py
    - src/advtopics/errors.py
    - src/advtopics/files.py
    - src/advtopics/experiments
    outs:
    - build/losses
    - results/${profile}:
        cache: false
        persist: true
    - results/recipes.json:
        cache: false
        persist: true
    metrics:
    - results/metrics.json:
        cache: false

  render:
    foreach: ${profiles}
    do:
      cmd: python stages/render.py ${key}
      deps:
      - results/${key}
      - results/published
      - results/recipes.json
      - stages/render.py
      - stages/checkout.py
      - src/advtopics/errors.py
      - src/advtopics/files.py
      - src/advtopics/reporting
      - src/advtopics/experiments/ledger.py
      - src/advtopics/experiments/paths.py
      outs:
      - reports/${key}:
          cache: false
          persist: true

plots:
- build/losses:
    x: step
    y: loss
