"""The LiteCurve coprocessor. It knows no board, no CPU and no named curve."""
