"""Fields and groups on plain ints. They know nothing of `Curve`; `reference` is the way to them from one."""
