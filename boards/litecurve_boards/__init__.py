"""The LiteX SoC around the coprocessor, its boards, its simulator and the steps that build them."""
