"""What all boards with one family of chips share: the tools, the PLL and the LUT."""
