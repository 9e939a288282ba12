"""The units that only the papers' profiles have. docs/papers.md compares each with its paper."""
