"""``python -m advtopics.cli``."""

from advtopics.cli import main

if __name__ == "__main__":
    main()
