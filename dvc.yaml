# describe -> download -> preprocess -> plan -> train -> score -> collect -> render, with index feeding score.
# docs/architecture.md explains how they stay cheap and current. An output that may hold a corpus's text or words has
# `cache: false`, which keeps it from any remote. That gets build/fits and data/index.
stages:
  # Only this stage depends on the source files. It writes build/code/<stage>, a digest of the code that each other
  # stage runs, so that an edit reruns only the stages whose results it can change.
  describe:
    cmd: python stages/describe.py
    deps:
    - src/advtopics
    - stages
    - outside
    - requirements.lock
    params:
    - profiles
    - corpora
    - models
    outs:
    - build/code
    - build/watched: # links to the files of models from elsewhere
        cache: false
    - results/recipes.json:
        cache: false
        persist: true

  download:
    foreach: ${corpora}
    do:
      cmd: python stages/download.py ${key}
      deps:
      - build/code/download
      params:
      - profile
      - mirror
      - corpora.${key}
      outs:
      - data/raw/${key}: # links, so that a change in the mirror shows as a changed output
          cache: false

  download-wikipedia:
    cmd: python stages/download.py wikipedia
    deps:
    - build/code/download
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
      - build/code/preprocess
      - data/raw/${key}
      - ${item.source}
      params:
      - profile
      - corpora.${key}
      - profiles.${profile}.max_documents
      - profiles.${profile}.max_vocabulary
      outs:
      - data/processed/${key}:
          cache: false

  index:
    cmd: python stages/index.py
    deps:
    - build/code/index
    - data/wikipedia
    params:
    - profiles.${profile}.wikipedia_files
    outs:
    - data/index.json
    - data/index:
        persist: true

  plan:
    cmd: python stages/plan.py
    deps:
    - build/code/plan
    - data/processed
    - params.yaml
    - requirements.lock
    - results/recipes.json
    params:
    - k
    - profile
    - refit
    - compare
    outs:
    - build/plan:
        cache: false

  # One stage, so that all models share one pool of workers. A job's key holds the digest of its own code, and only
  # jobs that the run store lacks are fitted.
  train:
    cmd: python stages/train.py
    deps:
    - build/plan/jobs.json
    - stages/train.py
    outs:
    - build/runs.json:
        cache: false
    - build/fits:
        persist: true

  score:
    cmd: python stages/score.py
    deps:
    - build/code/score
    - build/plan
    - build/runs.json
    - data/index.json
    outs:
    - build/scores.json:
        cache: false

  collect:
    cmd: python stages/collect.py
    deps:
    - build/code/collect
    - build/plan
    - build/runs.json
    - build/scores.json
    - data/index.json
    outs:
    - build/losses
    - results/${profile}:
        cache: false
        persist: true
    metrics:
    - results/metrics.json:
        cache: false

  # Only this profile's report. `make reports` renders the others.
  render:
    cmd: python stages/render.py ${profile}
    deps:
    - build/code/render
    - results/${profile}
    - results/published
    - results/recipes.json
    outs:
    - reports/${profile}:
        cache: false
        persist: true

plots:
- build/losses:
    x: step
    y: loss
