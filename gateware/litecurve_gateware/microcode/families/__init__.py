"""Each curve family's programs: what they read from the ports, which method they run, what they report."""
