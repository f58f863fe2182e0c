"""Users' files in and tables out, and MediaWiki dumps. Each format has one reader."""
