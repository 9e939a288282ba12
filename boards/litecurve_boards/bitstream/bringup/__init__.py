"""A tiny image that checks a board part by part, and the host's side of it. docs/bringup.md is the manual."""
