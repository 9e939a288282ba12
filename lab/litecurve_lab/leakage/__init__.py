"""Whether the switching activity gives a key away: the t-test, and single traces."""
