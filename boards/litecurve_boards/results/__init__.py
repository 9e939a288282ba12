"""Measures the figures of docs/results.md, and writes the docs' tables and plots."""
