"""The microcode as it runs on the RTL: what `litecurve trace` shows."""
