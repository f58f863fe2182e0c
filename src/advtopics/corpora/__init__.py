"""Where documents come from: upstream corpora, Wikipedia and users' own files."""
