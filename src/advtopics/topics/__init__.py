"""Topics of raw text: fitting, saving, summaries and the page. Its modules are imported only as they are needed."""
