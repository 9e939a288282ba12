"""Switching activity and area of the core, from a netlist of simple gates. docs/power.md has the method."""
