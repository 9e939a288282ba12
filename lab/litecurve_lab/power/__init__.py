"""Switching activity in each cycle, as `litecurve power` reports it. docs/power.md has the method."""
