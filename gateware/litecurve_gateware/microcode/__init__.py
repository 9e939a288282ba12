"""Formulas, scalar methods, and the compiler that turns them into a ROM."""
