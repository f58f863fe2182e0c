"""The page for exploring one model: a template, a script and a style sheet, joined into one file."""
