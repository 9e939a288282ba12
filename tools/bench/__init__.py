"""The jobs that measure the docs' figures, the record that they keep, and the tables and plots made from it."""
