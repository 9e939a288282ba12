"""The parts that boards share: resets, lights, the flash, the noise source and USB bridges."""
