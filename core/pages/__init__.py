"""The parts of the HTML pages. A page is one file, and it loads nothing."""
