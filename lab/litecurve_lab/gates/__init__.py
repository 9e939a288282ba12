"""The core as a netlist of simple gates: synthesis, area, and replaying bus transfers on it."""
