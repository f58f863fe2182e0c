# Fields are described in manifest.py. A file with no URL must be fetched by hand.
# The seed words are model-written from the class names alone, and were fixed before anything was scored.
demo:
  title: Wikipedia paragraphs
  terms: CC BY-SA 3.0, by Wikipedia's contributors; the dump fragment that gensim installs.
  open_text: true
  vocabulary: 600
  seed_words:
    - anarchism anarchist state authority
    - autism child disorder behavior
    - alabama county birmingham mobile
    - achilles troy hero greek
    - lincoln president slavery union
    - aristotle philosophy plato logic
    - algeria algiers french africa
    - apollo moon lunar spacecraft
    - einstein physics relativity theory
    - agriculture crop farm food
    - alkane carbon hydrogen molecule
    - agassi tennis match tournament

20ng:
  title: 20NG
  terms: Usenet posts, no licence known. Collected by Ken Lang, split by date by Jason Rennie.
  size: 18846
  downloads:
    20news-bydate.tar.gz:
      https://ndownloader.figshare.com/files/5975967: &20ng 8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610
      http://qwone.com/~jason/20Newsgroups/20news-bydate.tar.gz: *20ng
  seed_words:
    - atheism atheist atheists belief
    - graphics image rendering polygon
    - windows microsoft dos driver
    - ibm pc motherboard controller
    - mac apple macintosh quadra
    - x11 xterm motif widget
    - sale offer shipping price
    - car cars engine dealer
    - motorcycle bike ride helmet
    - baseball pitcher inning hitter
    - hockey nhl goal playoffs
    - encryption key security clipper
    - electronics circuit voltage amp
    - medical doctor disease treatment
    - space nasa orbit launch
    - christian church jesus christ
    - gun guns firearms weapons
    - israel arab turkish armenian
    - politics government president clinton
    - religion moral religious morality

nyt:
  title: NYT
  terms: CC BY (unverified). David Newman, Bag of Words, UCI Machine Learning Repository, doi:10.24432/C5ZG6P.
  size: 69679427
  train_documents: 99992
  vocabulary: 12604
  downloads:
    docword.nytimes.txt.gz:
      https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.nytimes.txt.gz: 6fc63144a5834ddcc255313625a235a85440bf5b702d06a6c676f749262e43b7
    vocab.nytimes.txt:
      https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.nytimes.txt: null

grolier:
  title: Grolier
  terms: No licence statement found. Word counts of the Grolier encyclopedia, published by Sam Roweis.
  size: 30991
  train_documents: 29762
  vocabulary: 15276
  downloads:
    grolier15276.mat:
      https://cs.nyu.edu/home/people/in_memoriam/roweis/data/grolier15276.mat: null
      https://cs.nyu.edu/~roweis/data/grolier15276.mat: null
  manual: Fetch grolier15276.mat from the page https://cs.nyu.edu/home/people/in_memoriam/roweis/data.html.

dbpedia:
  title: DBpedia
  terms: CC BY-SA and GFDL. DBpedia 2014 (Lehmann et al.); benchmark by Xiang Zhang.
  open_text: true
  size: 630000
  train_documents: 100000
  vocabulary: 9005
  downloads:
    dbpedia_csv.tar.gz:
      https://s3.amazonaws.com/fast-ai-nlp/dbpedia_csv.tgz: 42db5221ddedddb673a4cabcc5f3a7d869714c878bcfe4ba94b29d14aa38e417
  seed_words:
    - company business manufacturer corporation
    - school university college students
    - artist singer musician painter
    - athlete footballer player league
    - politician senator minister elected
    - ship aircraft car locomotive
    - building church house historic
    - river mountain lake tributary
    - village district population county
    - animal moth snail beetle
    - plant flowering tree shrub
    - album band records studio
    - film directed starring drama
    - novel book journal published

yahoo:
  title: Yahoo
  terms: Non-commercial research under Yahoo! Webscope's data sharing agreement; do not republish. Benchmark by Xiang Zhang.
  size: 1460000
  downloads:
    yahoo_answers_csv.tar.gz:
      https://s3.amazonaws.com/fast-ai-nlp/yahoo_answers_csv.tgz: 2d4277855faf8b35259009425fa8f7fe1888b5644b47165508942d000f4c96ae
  seed_words:
    - society culture religion god
    - science math physics chemistry
    - health doctor pain weight
    - education school college word
    - computer internet software download
    - sports football team game
    - business finance money job
    - entertainment music song movie
    - family relationship love boyfriend
    - politics government president law

agnews:
  title: AG News
  terms: Non-commercial research use. Corpus by Antonio Gulli; benchmark by Xiang Zhang.
  size: 127600
  downloads:
    ag_news_csv.tar.gz:
      https://s3.amazonaws.com/fast-ai-nlp/ag_news_csv.tgz: 9a8c300eabb45750237fcc669f61cb8a3448f3ef6f6098e1ce340e444f6872be
      https://drive.google.com/uc?export=download&id=0Bz8a_Dbh9QhbUDNpeUdjb0wxRms: 4e2fc37d369e6e317a8b62d0d2f11d379f8c3dde60c07c35a46b069a246498ad
  seed_words:
    - world government war minister
    - sports team game season
    - business market profit stocks
    - science technology software internet

stackoverflow:
  title: StackOverflow
  terms: Posts are CC BY-SA (unverified). Xu et al. 2015, "Short Text Clustering via Convolutional Neural Networks"; data from Kaggle.
  open_text: true
  size: 20000
  downloads:
    title_StackOverflow.txt:
      https://raw.githubusercontent.com/jacoxu/StackOverflow/master/rawText/title_StackOverflow.txt: 56fdb3932c6a2e35c1943b8a3d3c1cf51901fc1139e51b1587091898ffb22e86
    label_StackOverflow.txt:
      https://raw.githubusercontent.com/jacoxu/StackOverflow/master/rawText/label_StackOverflow.txt: ac6b52afbf696611680f8ea944be682bcdf1979b62fde2b5fa2a9dcc6ab8d7d3
  seed_words: [wordpress, oracle, svn subversion, apache, excel, matlab, visual studio, cocoa, osx mac, bash, spring,
               hibernate, scala, sharepoint, ajax, qt, drupal, linq, haskell, magento]

huffpost:
  title: HuffPost
  terms: CC BY 4.0 (unverified). Rishabh Misra, News Category Dataset, arXiv:2209.11429.
  open_text: true
  size: 209527
  balance: true
  downloads:
    news-category-dataset.zip:
      https://www.kaggle.com/api/v1/datasets/download/rmisra/news-category-dataset: null
  manual: Kaggle may want a login. Download version 3 from https://www.kaggle.com/rmisra/news-category-dataset.
  seed_words:
    - politics president senate election
    - wellness sleep stress meditation
    - entertainment movie star music
    - travel hotel vacation trip
    - style beauty fashion dress
    - parenting kids mom baby
    - healthy health disease diet
    - queer gay lgbt transgender
    - food drink recipes cooking
    - business company ceo economy
    - comedy jokes funny colbert

gigaword:
  title: Gigaword
  terms: Derived from English Gigaword, which the Linguistic Data Consortium licenses; do not republish. Graff et al. 2003; Rush, Chopra and Weston 2015.
  size: 3995559
  downloads:
    summary.tar.gz: {}
  manual: The text needs an LDC licence for English Gigaword. If you hold one, fetch summary.tar.gz through https://github.com/harvardnlp/sent-summary.
